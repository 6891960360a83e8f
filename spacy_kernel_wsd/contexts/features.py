"""Hashed sparse features, and the tables of vectors that they select."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import require, starts_of
from ..compiled import compiled, inner

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@inner
def mix(left: Any, right: Any) -> Any:
    """A 64-bit hash of two arrays of them, in which order matters."""
    mixed = (left * _ODD + right) * _ODD
    return mixed ^ (mixed >> _HALF)


class Sparse(NamedTuple):
    """A sparse matrix with a fixed number of slots a row. Equal keys in a row add up."""

    keys: np.ndarray
    """uint32 [rows, slots]"""
    values: np.ndarray
    """float32 [rows, slots]; 0 in an unused slot"""

    @classmethod
    def of(cls, hashes: np.ndarray, values: np.ndarray | float = 1.0) -> "Sparse":
        filled = np.empty(hashes.shape, np.float32)
        filled[:] = values
        return cls(hashes.astype(np.uint32, order="C"), filled)

    @classmethod
    def conjunctions(cls, atoms: np.ndarray, templates: np.ndarray) -> "Sparse":
        """One feature for each template, which is a row of columns of `atoms`, padded with -1."""
        return cls.of(_conjoin(np.ascontiguousarray(atoms, np.uint64), templates))


def compile_templates(
    templates: Sequence[str], atoms: Sequence[str] | None = None
) -> tuple[Sequence[str], np.ndarray]:
    """The distinct atoms of templates such as "a b", and the templates as rows of their numbers."""
    split = [template.split() for template in templates]
    atoms = atoms or list(dict.fromkeys(atom for template in split for atom in template))
    table = np.full((len(split), max(map(len, split))), -1)
    for row, template in zip(table, split, strict=True):
        row[: len(template)] = [atoms.index(atom) for atom in template]
    return atoms, table


@compiled
def _conjoin(table: np.ndarray, templates: np.ndarray) -> np.ndarray:
    hashes = np.empty((len(table), len(templates)), np.uint64)
    for row in range(len(table)):
        for template in range(len(templates)):
            value = np.uint64(template + 1)
            for atom in templates[template]:
                if atom >= 0:
                    value = mix(value, table[row, atom])
            hashes[row, template] = value
    return hashes


@dataclass(frozen=True, eq=False)
class Vectors:
    """The rows of a matrix, each as a scale times small integers (or times exact values)."""

    values: np.ndarray
    scales: np.ndarray

    def __post_init__(self) -> None:
        require(self.values.ndim == 2 and self.values.dtype in (np.int8, np.float32), "a matrix")
        require(self.scales.shape == self.values.shape[:1], "a scale for each row")
        require(self.scales.dtype == np.float32, "scales as float32")

    @classmethod
    def of(cls, matrix: np.ndarray, levels: int | None = None) -> "Vectors":
        """Round each row to integers from -`levels` to `levels`; fewer compress better."""
        if levels is None:
            return cls(np.ascontiguousarray(matrix, np.float32), np.ones(len(matrix), np.float32))
        scales = (np.abs(matrix).max(axis=1, initial=0) / levels).astype(np.float32)
        rounded = np.rint(matrix / np.maximum(scales, 1e-30)[:, None])
        return cls(np.ascontiguousarray(rounded, np.int8), scales)

    def __len__(self) -> int:
        return len(self.scales)

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        """The rows as float32; zeros for -1."""
        return self.values[rows] * (self.scales[rows] * (rows >= 0))[..., None]

    @property
    def width(self) -> int:
        return self.values.shape[1]

    def sum(self, rows: np.ndarray, weights: np.ndarray, width: int | None = None) -> np.ndarray:
        """For each line of row numbers, the weighted sum of those rows' first `width` columns."""
        rows, weights = np.ascontiguousarray(rows, np.int32), np.ascontiguousarray(weights, "f")
        return _sum_rows(self.values, self.scales, rows, weights, min(width or 1 << 30, self.width))

    def dots(self, rows: np.ndarray, others: np.ndarray, other_rows: np.ndarray) -> np.ndarray:
        """The dot product of each listed row with a row of `others`; 0 for -1."""
        require(others.shape[1] == self.width, "as many features as weights")
        return _dot_rows(self.values, self.scales, rows, others, other_rows)


@compiled
def _sum_rows(
    values: np.ndarray, scales: np.ndarray, rows: np.ndarray, weights: np.ndarray, width: int
) -> np.ndarray:
    sums = np.empty((len(rows), width), np.float32)
    for line in range(len(rows)):
        for column in range(width):
            sums[line, column] = 0
        for slot in range(rows.shape[1]):
            row = rows[line, slot]
            if row >= 0 and weights[line, slot] != 0:
                weight = weights[line, slot] * scales[row]
                for column in range(width):
                    sums[line, column] += weight * np.float32(values[row, column])
    return sums


@compiled
def _dot_rows(
    values: np.ndarray,
    scales: np.ndarray,
    rows: np.ndarray,
    others: np.ndarray,
    other_rows: np.ndarray,
) -> np.ndarray:
    dots = np.empty(len(rows), np.float32)
    for pair in range(len(rows)):
        total, row, other = np.float32(0), rows[pair], other_rows[pair]
        if row >= 0:
            for column in range(values.shape[1]):
                total += np.float32(values[row, column]) * others[other, column]
            total *= scales[row]
        dots[pair] = total
    return dots


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """A vector for each known feature."""

    keys: np.ndarray
    vectors: Vectors

    def __post_init__(self) -> None:
        require(self.keys.dtype == np.uint32, "32-bit keys")
        require(self.keys.shape == (len(self.vectors),), "a vector for each key")
        require((self.keys[1:] > self.keys[:-1]).all(), "sorted keys")

    def sum(self, features: Sparse) -> np.ndarray:
        if not len(self.keys):
            return np.zeros((len(features.keys), self.vectors.width), np.float32)
        return self.vectors.sum(
            _find_keys(self.keys, *self._buckets, features.keys), features.values
        )

    @cached_property
    def _buckets(self) -> tuple[np.ndarray, int]:
        """Where each value of the top bits begins, and how many bits lie below those. Hashes are
        even, so with a bucket a key, few keys share one."""
        shift = 32 - max(len(self.keys).bit_length(), 1)
        sizes = np.bincount(self.keys >> shift, minlength=1 << 32 - shift)
        return starts_of(sizes).astype(np.int32), shift


@compiled
def _find_keys(table: np.ndarray, buckets: np.ndarray, shift: int, keys: np.ndarray) -> np.ndarray:
    # In two passes, so that the processor can wait for many places in memory at once.
    rows = np.empty(keys.shape, np.int32)
    for line in range(len(keys)):
        for slot in range(keys.shape[1]):
            rows[line, slot] = buckets[keys[line, slot] >> shift]
    last = len(table) - 1
    for line in range(len(keys)):
        for slot in range(keys.shape[1]):
            key, row = keys[line, slot], min(rows[line, slot], last)
            for _ in range(2):
                row += (table[row] < key) & (row < last)
            while table[row] < key and row < last:
                row += 1
            rows[line, slot] = row if table[row] == key else -1
    return rows
