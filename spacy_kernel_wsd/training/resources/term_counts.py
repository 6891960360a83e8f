"""Term-by-document matrices, built from a stream of batches."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import find
from ...contexts.spellings import NUMBER
from ...contexts.tokens import Tokens


class TermCounts(NamedTuple):
    terms: np.ndarray
    """Sorted hashes."""
    matrix: sparse.csr_array
    """A row for each document and a column for each term."""

    def over(self, terms: np.ndarray) -> sparse.csr_array:
        """The matrix with other sorted terms as its columns."""
        columns = find(terms, self.terms)
        known = (columns >= 0).nonzero()[0]
        entries = np.ones(len(known), np.float32), (known, columns[known])
        return self.matrix @ sparse.csr_array(entries, shape=(len(self.terms), len(terms)))


def count_terms(batches: Iterable[Tokens], piece: int | None) -> TermCounts:
    """Count lemmas in each document, or in each `piece` tokens of it."""
    return join_counts([_count(tokens, piece) for tokens in batches])


def join_counts(parts: list[TermCounts]) -> TermCounts:
    terms = np.unique(np.concatenate([np.empty(0, np.uint64), *(part.terms for part in parts)]))
    empty = sparse.csr_array((0, len(terms)), dtype=np.float32)
    return TermCounts(terms, sparse.vstack([empty, *(part.over(terms) for part in parts)], "csr"))


def _count(tokens: Tokens, piece: int | None) -> TermCounts:
    rows, size = tokens.docs, len(tokens.doc_starts) - 1
    if piece:
        opens = (np.arange(len(tokens)) - tokens.doc_starts[tokens.docs]) % piece == 0
        rows, size = opens.cumsum() - 1, int(opens.sum())
    words = tokens.shapes < NUMBER
    terms, columns = np.unique(tokens.lemmas[words], return_inverse=True)
    entries = np.ones(len(columns), np.float32), (rows[words], columns)
    return TermCounts(terms, sparse.csr_array(entries, shape=(size, len(terms))))
