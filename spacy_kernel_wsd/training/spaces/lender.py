"""What a ready model's shared component makes of another inventory's definitions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ...arrays import Ragged
from ...contexts.features import Vectors
from ...errors import ConfigError
from ...inventory.pos import ANY, PARTS_OF_SPEECH, VERB
from ...inventory.table import Inventory
from ...model.batch import candidates, in_use
from ...model.components.shared import DefinitionSide, Shared
from ...model.components.space import SharedSpace
from ...model.model import Model
from ...model.opening import open_model
from ..components.definition_side import Wordings, read_wordings, side_vectors

# The log odds that two definitions of one word mean the same, from the cosines of their words,
# of their domain vectors and of their sense vectors.
_LINK_WEIGHTS, _LINK_BIAS = (4.0, 4.0, 6.0), -5.5
_LINK_TRUST = 0.7


@dataclass(frozen=True)
class Lent:
    """Its vectors have a last column of biases, and score the unit vectors of `Projected`."""

    model: Model

    @cached_property
    def shared(self) -> Shared:
        shared = self.model.components.get("shared")
        if not (isinstance(shared, Shared) and shared.definitions):
            raise ConfigError("The model has no definition side to lend. Use en.")
        return shared

    @property
    def side(self) -> DefinitionSide:
        assert self.shared.definitions
        return self.shared.definitions

    def space(self) -> SharedSpace:
        shared, model = self.shared, self.model
        no_senses = Vectors(shared.vectors.values[:0], shared.vectors.scales[:0])
        bare = replace(shared, rows=shared.rows[:0], vectors=no_senses, definitions=None)
        used = in_use([shared], model.kernels, model.resources)
        return SharedSpace(bare, **used, centre=self.side.centre, notice=shared.notice)

    def known(self, rows: np.ndarray) -> np.ndarray:
        """The vectors of some of the model's own senses."""
        return self._scaled(self._learnt(rows, self._read(self.model.inventory, rows)[1]))

    def defined(
        self, inventory: Inventory, rows: np.ndarray
    ) -> tuple[np.ndarray, sparse.csr_array]:
        """The vectors of some senses, and the chance that each means what each of the model's
        senses does. One definition may well cover several of those."""
        wordnet = self.model.inventory
        words, owners = np.unique(inventory.sense_words[rows], return_inverse=True)
        spelt = [(inventory.lemmas[x], PARTS_OF_SPEECH[inventory.word_pos[x]]) for x in words]
        mine, others = Ragged.of([wordnet.words(*each) for each in spelt]).gather(owners)
        readings, senses = candidates(wordnet, others)
        known, theirs = np.unique(senses, return_inverse=True)
        (left, vectors), mine = self._read(inventory, rows), mine[readings]
        if not len(known):
            return self._scaled(vectors), sparse.csr_array((len(rows), len(wordnet)))
        right, read = self._read(wordnet, known)
        width = self.model.resources[self.side.domain].vectors.width
        views = (
            (left.bag, right.bag),
            (left.dense[:, :width], right.dense[:, :width]),
            (normalize(vectors - self._mean), normalize(read - self._mean)),
        )
        cosines = [(first[mine] * second[theirs]).sum(axis=1) for first, second in views]
        odds = np.exp(np.dot(_LINK_WEIGHTS, cosines) + _LINK_BIAS)
        chances = odds / (1 + np.bincount(mine, odds)[mine])
        links = sparse.csr_array((chances, (mine, senses)), (len(rows), len(wordnet)))
        pulls = links[:, known] @ self._learnt(known, read) - links.sum(axis=1)[:, None] * vectors
        covered = sparse.csr_array((odds / (1 + odds), (mine, senses)), links.shape)
        return self._scaled(vectors + _LINK_TRUST * pulls), covered

    def _read(self, inventory: Inventory, rows: np.ndarray) -> tuple[Wordings, np.ndarray]:
        texts = [wording(inventory, row) for row in rows.tolist()]
        domain = self.model.resources[self.side.domain]
        wordings = read_wordings(texts, likely_pos(inventory, rows), self.model.analyser, domain)
        return wordings, side_vectors(self.side, wordings)

    def _learnt(self, rows: np.ndarray, read: np.ndarray) -> np.ndarray:
        stored = self.shared.rows[rows]
        return np.where(stored[:, None] >= 0, self.shared.vectors[stored], read)

    def _scaled(self, vectors: np.ndarray) -> np.ndarray:
        columns = vectors * self.side.radius, vectors @ self.side.centre
        return np.column_stack(columns).astype(np.float32)

    @cached_property
    def _mean(self) -> np.ndarray:
        vectors = self.shared.vectors
        return vectors[np.arange(0, len(vectors), len(vectors) // 2000 + 1)].mean(axis=0)


@dataclass(frozen=True)
class BorrowedSpace:
    """The maker of the resource that the kernel `Projected` reads."""

    model: str = "en"

    def __call__(self, corpus: object) -> SharedSpace:
        return Lent(open_model(self.model)).space()


def wording(inventory: Inventory, row: int) -> str:
    """What is said of a sense's meaning, or ""."""
    synset = inventory.synsets[row]
    definition = inventory.definitions[synset] or inventory.sense(row).definition
    if inventory.is_wordnet:
        return definition or ""
    said = definition or inventory.label_words(inventory.keys[row]), inventory.synonyms[synset]
    return "; ".join(filter(None, said)).replace("\n", ", ").replace("_", " ")


def likely_pos(inventory: Inventory, rows: np.ndarray) -> np.ndarray:
    """Where the dictionary gives none, a definition that begins with "to" is a verb's."""
    pos = inventory.word_pos[inventory.sense_words[rows]]
    for at in (pos == ANY).nonzero()[0]:
        pos[at] = VERB if wording(inventory, rows[at])[:3].lower() == "to " else ANY
    return pos
