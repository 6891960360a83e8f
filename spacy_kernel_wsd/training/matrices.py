"""Hashed features as scipy matrices."""

from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from ..arrays import starts_of
from ..contexts.features import Sparse

Rows = TypeVar("Rows", bound=Sparse | np.ndarray)


def compact(features: Sparse, min_count: int = 1) -> tuple[np.ndarray, csr_array]:
    """The sorted keys that occur often enough, and a matrix with a column for each."""
    used = features.values != 0
    keys, columns, counts = np.unique(features.keys[used], return_inverse=True, return_counts=True)
    if min_count > 1:
        frequent = counts >= min_count
        kept = frequent[columns]
        used[used] = kept
        keys, columns = keys[frequent], (frequent.cumsum(dtype=np.int32) - 1)[columns[kept]]
    entries = features.values[used], columns.astype(np.int32), starts_of(used.sum(axis=1))
    matrix = csr_array(entries, shape=(len(used), len(keys)))
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    return keys, matrix


def stack(chunks: list[Rows]) -> Rows:
    """Join the features of successive batches."""
    joined: Any
    if isinstance(chunks[0], Sparse):
        joined = Sparse(*map(np.concatenate, zip(*chunks, strict=True)))
    else:
        joined = np.concatenate(chunks)
    return joined


def chunks_of(rows: np.ndarray, size: int = 8192) -> list[np.ndarray]:
    return np.split(rows, range(size, len(rows), size))
