"""One domain space for all languages: a vector for each synset, and so for each of its words."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import require
from ..contexts.analyser import Analyser
from ..contexts.features import Vectors
from ..inventory.table import Inventory
from ..parts import Part
from .domain_model import DomainModel

_COMMONEST = 2e5
"""The uses of a word that would weigh nothing."""


@dataclass(frozen=True, eq=False)
class SynsetVectors(Part):
    vectors: Vectors
    """A row for each synset of WordNet 3.0, in the order of their ILIs."""

    def rows(self, inventory: Inventory, senses: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The vector of each of some senses, or -1."""
        ilis = inventory.ilis[inventory.synsets[senses]].clip(0)
        return np.where(ilis <= len(self.vectors), ilis - 1, -1).astype(np.int32)


@dataclass(frozen=True, eq=False)
class LinkedDomains(DomainModel):
    """A word's vector is the mean of its senses'. It is worked out on loading, to save space."""

    terms: np.ndarray = field(init=False)
    idf: np.ndarray = field(init=False)
    vectors: Vectors = field(init=False)
    synsets: SynsetVectors
    inventory: Inventory
    analyser: Analyser
    uses: np.ndarray
    """About how often each sense is used, as a power of two."""

    def __post_init__(self) -> None:
        from scipy import sparse

        inventory, language = self.inventory, self.analyser.language
        require(self.uses.shape == (len(inventory),), "uses for each sense")
        rows = self.synsets.rows(inventory)
        is_term = np.array(["_" not in lemma for lemma in inventory.lemmas])
        senses = (is_term[inventory.sense_words] & (rows >= 0)).nonzero()[0]
        hashes = np.fromiter(map(language.term, inventory.lemmas), np.uint64)
        stops = np.fromiter(map(language.term, language.function_words), np.uint64)
        # A last term with no vector keeps a wordnet of nothing but phrases from being empty.
        terms = np.union1d(hashes[inventory.sense_words[senses]], np.zeros(1, np.uint64))
        owners = terms.searchsorted(hashes[inventory.sense_words[senses]])
        uses, table = 2 ** self.uses[senses].astype(np.float32), self.synsets.vectors
        needed, columns = np.unique(rows[senses], return_inverse=True)
        entries = np.sqrt(uses) * table.scales[rows[senses]], (owners, columns)
        matrix = sparse.csr_array(entries, (len(terms), len(needed))) @ table.values[needed]
        idf = np.log(_COMMONEST / (np.bincount(owners, uses, len(terms)) + 1)).clip(1)
        made = DomainModel.build(terms, idf * ~np.isin(terms, stops), matrix)
        vars(self).update(terms=made.terms, idf=made.idf, vectors=made.vectors)
