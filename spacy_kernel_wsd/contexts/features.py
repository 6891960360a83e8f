"""Hashed sparse features, and the tables of vectors that they select."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Index, require
from ..compiled import compiled, inner, prefetch

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_BLOCK = _CACHE_LINE = 64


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
        return cls(np.ascontiguousarray(hashes, np.uint32), filled)


def conjoin(table: np.ndarray, positions: np.ndarray, templates: np.ndarray) -> np.ndarray:
    """For each line of positions, a key for each template. A line's atoms are the table's rows at
    those positions, end to end; a template lists some of their numbers, padded with -1."""
    return _conjoin(table.view(np.uint64), positions, templates)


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
def _conjoin(table: np.ndarray, positions: np.ndarray, templates: np.ndarray) -> np.ndarray:
    keys, width = np.empty((len(positions), len(templates)), np.uint32), table.shape[1]
    atoms, hashes = (
        np.empty((positions.shape[1] * width, _BLOCK), np.uint64),
        np.empty(_BLOCK, np.uint64),
    )
    # A block of lines at a time, side by side, which vector instructions can hash.
    for start in range(0, len(keys), _BLOCK):
        size = min(_BLOCK, len(keys) - start)
        for line in range(size):
            for place in range(positions.shape[1]):
                at = positions[start + line, place]
                for column in range(width):
                    atoms[np.uint64(place * width + column), line] = table[at, column]
        for template in range(len(templates)):
            for line in range(size):
                hashes[line] = template + 1
            for term in range(templates.shape[1]):
                atom = templates[template, term]
                if atom >= 0:
                    for line in range(size):
                        hashes[line] = mix(hashes[line], atoms[atom, line])
            for line in range(size):
                keys[np.uint64(start + line), template] = np.uint32(hashes[line])
    return keys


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

    def sum(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each line of row numbers, the weighted sum of those rows; -1 adds nothing."""
        rows, weights = np.ascontiguousarray(rows, np.int32), np.ascontiguousarray(weights, "f")
        return _sum_rows(self.values, self.scales, rows, weights)

    def joined(self, rows: np.ndarray, width: int | None = None) -> np.ndarray:
        """For each line of row numbers, those rows' first `width` columns, end to end."""
        return _join_rows(self.values, self.scales, rows, min(width or self.width, self.width))

    def dots(self, rows: np.ndarray, others: np.ndarray, other_rows: np.ndarray) -> np.ndarray:
        """The dot product of each listed row with a row of `others`; 0 for -1."""
        require(others.shape[1] == self.width, "as many features as weights")
        return _dot_rows(self.values, self.scales, rows, others, other_rows)


@inner
def prefetch_row(values: np.ndarray, scales: np.ndarray, row: int) -> None:
    prefetch(scales, row)
    for byte in range(0, values.strides[0] + _CACHE_LINE - 1, _CACHE_LINE):
        prefetch(values, row, byte)


@inner
def add_rows(
    sums: np.ndarray,
    line: int,
    values: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    count: int,
) -> None:
    """Set a line of `sums` to the weighted sum of the first `count` rows listed. The lists need
    room for three more."""
    for slot in range(count, count + 3):
        rows[slot], weights[slot] = 0, 0
    for column in range(sums.shape[1]):
        sums[line, column] = 0
    for slot in range(0, count, 4):
        a, b, c, d = rows[slot], rows[slot + 1], rows[slot + 2], rows[slot + 3]
        e, f, g, h = weights[slot], weights[slot + 1], weights[slot + 2], weights[slot + 3]
        for column in range(sums.shape[1]):
            sums[line, column] += (
                e * np.float32(values[a, column])
                + f * np.float32(values[b, column])
                + g * np.float32(values[c, column])
                + h * np.float32(values[d, column])
            )


@compiled
def _sum_rows(
    values: np.ndarray, scales: np.ndarray, rows: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    sums, slots = np.empty((len(rows), values.shape[1]), np.float32), rows.shape[1]
    kept, factors = np.empty(slots + 3, np.uint32), np.empty(slots + 3, np.float32)
    for line in range(len(rows)):
        count = 0
        for slot in range(slots):
            prefetch_row(values, scales, rows[min(line + 1, len(rows) - 1), slot])
            row = rows[line, slot]
            kept[count], factors[count] = row, weights[line, slot] * scales[row]
            count += (row >= 0) & (weights[line, slot] != 0)
        add_rows(sums, line, values, kept, factors, count)
    return sums


@compiled
def _join_rows(values: np.ndarray, scales: np.ndarray, rows: np.ndarray, width: int) -> np.ndarray:
    joined = np.empty((*rows.shape, width), np.float32)
    for line in range(len(rows)):
        for slot in range(rows.shape[1]):
            row = rows[line, slot]
            scale = scales[row] * np.float32(row >= 0)
            for column in range(width):
                joined[line, slot, column] = scale * np.float32(values[row, column])
    return joined.reshape(len(rows), rows.shape[1] * width)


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
        prefetch_row(values, scales, rows[min(pair + 8, len(rows) - 1)])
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
        return self.vectors.sum(self._rows.get(features.keys), features.values)

    def total(self, keys: np.ndarray) -> np.ndarray:
        """The same for vectors of one number and features of value 1, in one look-up each."""
        return np.einsum("ij->i", self._numbers.get(keys).view(np.float32))

    @cached_property
    def _rows(self) -> Index:
        return Index(self.keys)

    @cached_property
    def _numbers(self) -> Index:
        return Index(self.keys, self.vectors.values[:, 0] * self.vectors.scales, absent=0)
