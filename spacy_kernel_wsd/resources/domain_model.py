"""The domain model: for each term, its weight and how much it belongs to each domain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import find, require
from ..contexts.features import Vectors
from ..contexts.tokens import Tokens
from ..parts import Part


@dataclass(frozen=True, eq=False)
class DomainModel(Part):
    terms: np.ndarray
    """Sorted hashes."""
    idf: np.ndarray
    """0 for a stop word."""
    vectors: Vectors
    """The domain matrix, with rows of unit length."""

    def __post_init__(self) -> None:
        require(self.terms.shape == self.idf.shape == (len(self.vectors),), "a vector a term")
        require(len(self.terms), "at least one term")

    @classmethod
    def build(
        cls, terms: np.ndarray, idf: np.ndarray, matrix: np.ndarray, levels: int = 127
    ) -> "DomainModel":
        order = terms.argsort()
        values = Vectors.of(matrix[order], levels).values
        lengths = np.sqrt(np.square(values, dtype=np.float32).sum(axis=1))
        scales = (lengths > 0) / np.maximum(lengths, 1)
        return cls(terms[order], idf[order].astype(np.float32), Vectors(values, scales))

    def rows(self, tokens: Tokens) -> np.ndarray:
        """Each token's term, by its lemma or else its form; -1 if unknown, and at position -1."""
        if self not in tokens.memo:
            rows = np.full(len(tokens) + 1, -1, np.int32)
            rows[:-1] = find(self.terms, tokens.lemmas)
            unknown = ((rows[:-1] < 0) & (tokens.lemmas != tokens.forms)).nonzero()[0]
            if len(unknown):
                rows[unknown] = find(self.terms, tokens.forms[unknown])
            tokens.memo[self] = rows
        return tokens.memo[self]

    @cached_property
    def weights(self) -> np.ndarray:
        """`idf`, where row -1 weighs as the rarest term."""
        return np.append(self.idf, self.idf.max())
