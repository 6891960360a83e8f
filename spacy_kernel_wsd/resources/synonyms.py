"""A term-by-synset table, for matching words by synonymy."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Ragged, find, require
from ..contexts.language import Language
from ..parts import Part


@dataclass(frozen=True, eq=False)
class Synonyms(Part):
    terms: np.ndarray
    """Sorted hashes."""
    synsets: Ragged

    def __post_init__(self) -> None:
        require(self.terms.shape == (len(self.synsets),), "synsets for each term")

    @classmethod
    def build(cls, memberships: Iterable[tuple[str, str]], language: Language) -> "Synonyms":
        """From pairs of a term and the id of a synset that holds it."""
        numbers: dict[str, int] = {}
        synsets = defaultdict(set)
        for term, synset in memberships:
            synsets[language.term(term)].add(numbers.setdefault(synset, len(numbers)))
        terms = sorted(synsets)
        return cls(np.array(terms, np.uint64), Ragged.of([sorted(synsets[term]) for term in terms]))

    def shared(self, terms: np.ndarray) -> np.ndarray:
        """S Sᵀ for some distinct terms. One that the table lacks is a synset of its own."""
        # Imported late, so that models without synonyms start without scipy.
        from scipy.sparse import csr_array

        rows = find(self.terms, terms)
        known = (rows >= 0).nonzero()[0]
        owners, synsets = self.synsets.gather(rows[known])
        distinct, columns = np.unique(synsets, return_inverse=True)
        entries = np.ones(len(owners), np.float32), (known[owners], columns)
        table = csr_array(entries, shape=(len(terms), len(distinct)))
        return (table @ table.T).toarray() + np.diag(rows < 0)
