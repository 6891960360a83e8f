"""The domain model: for each term, its weight and how much it belongs to each domain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Index, require, value_of
from ..compiled import compiled
from ..contexts.features import Vectors, add_rows, prefetch_row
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
            index = self._index
            tokens.memo[self] = _rows(index.slots, index.spread, tokens.lemmas, tokens.forms)
        return tokens.memo[self]

    def around(
        self,
        tokens: Tokens,
        first: np.ndarray,
        last: np.ndarray,
        fading: np.ndarray,
        within_sentence: bool = False,
    ) -> np.ndarray:
        """For each run of tokens, the sum of the terms' vectors by IDF and by `fading` with
        distance, which is 0 inside the run."""
        by_sentence = tokens.sentences, tokens.sentence_starts
        units = by_sentence if within_sentence else (tokens.docs, tokens.doc_starts)
        terms = self.rows(tokens), self.idf, self.vectors.values, self.vectors.scales
        return _around(first, last, fading, *units, *terms)

    @cached_property
    def _index(self) -> Index:
        return Index(self.terms)

    @cached_property
    def weights(self) -> np.ndarray:
        """`idf`, where row -1 weighs as the rarest term."""
        return np.append(self.idf, self.idf.max())


@compiled
def _rows(slots: np.ndarray, spread: int, lemmas: np.ndarray, forms: np.ndarray) -> np.ndarray:
    rows = np.empty(len(lemmas) + 1, np.int32)
    for at in range(len(lemmas)):
        row = value_of(slots, spread, lemmas[at])
        rows[at] = row if row >= 0 else value_of(slots, spread, forms[at])
    rows[-1] = -1
    return rows


@compiled
def _around(
    first: np.ndarray,
    last: np.ndarray,
    fading: np.ndarray,
    units: np.ndarray,
    unit_starts: np.ndarray,
    rows: np.ndarray,
    idf: np.ndarray,
    values: np.ndarray,
    scales: np.ndarray,
) -> np.ndarray:
    sums, room = np.empty((len(first), values.shape[1]), np.float32), 0
    for run in range(len(first)):
        room = max(room, last[run] - first[run] + 2 * len(fading) + 3)
    kept, factors, fetched = np.empty(room, np.uint32), np.empty(room, np.float32), 0
    for run in range(len(first)):
        start, end = first[run], last[run]
        if run and start == first[run - 1] and end == last[run - 1]:
            for column in range(sums.shape[1]):
                sums[run, column] = sums[run - 1, column]
            continue
        left = max(unit_starts[units[start]], start - len(fading) + 1)
        right, count = min(unit_starts[units[start] + 1], end + len(fading)), 0
        for at in range(max(fetched, left), min(right + 16, len(rows))):
            prefetch_row(values, scales, rows[at])
        fetched = right + 16
        for at in range(left, right):
            weight = idf[rows[at]] * fading[max(start - at, at - end, 0)]
            kept[count], factors[count] = rows[at], weight * scales[rows[at]]
            count += (rows[at] >= 0) & (weight != 0)
        add_rows(sums, run, values, kept, factors, count)
    return sums
