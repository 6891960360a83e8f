"""Ragged arrays and tables of strings, which load without a Python object per item."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from .compiled import compiled, inner, prefetch
from .errors import ModelError

_GLANCE, _AHEAD = 3, 64


def starts_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each run begins, followed by the total."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=starts[1:], dtype=np.int64)
    return starts


def expand(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For all the numbers in some ranges: the index of the range, and the number."""
    return _expand(np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(ends, np.int64))


@compiled
def _expand(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size = 0
    for owner in range(len(starts)):
        size += max(ends[owner] - starts[owner], 0)
    owners, numbers, at = np.empty(size, np.int64), np.empty(size, np.int64), 0
    for owner in range(len(starts)):
        for number in range(starts[owner], ends[owner]):
            owners[at], numbers[at], at = owner, number, at + 1
    return owners, numbers


def find(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The position of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(keys.shape, -1)
    positions = table.searchsorted(keys)
    positions[table.take(positions, mode="clip") != keys] = -1
    return positions


class Index:
    """A 32-bit value for each of some distinct hashes: by default its position, and -1 for others.

    Hashes are spread evenly, so each is kept, in order, at or just after the slot that its size
    points to. A look-up then reads one place in memory, where a binary search reads a dozen.
    """

    def __init__(self, keys: np.ndarray, values: np.ndarray | None = None, absent: int = -1):
        values = np.arange(len(keys), dtype=np.int32) if values is None else values
        if (keys[1:] < keys[:-1]).any():
            order = keys.argsort()
            keys, values = keys[order], values[order]
        self.spread = len(keys) * 7 // 4
        places = (keys >> 8 * keys.itemsize - 32).astype(np.int64)
        # In place, since a large table's temporaries would set the process's peak of memory.
        steps = np.arange(len(keys), dtype=np.int32)
        places *= self.spread
        places >>= 32
        places -= steps
        np.maximum.accumulate(places, out=places)
        places += steps
        self.slots = np.empty((places.max(initial=self.spread) + _GLANCE + 1, 2), keys.dtype)
        self.slots[:, 0], self.slots[:, 1] = np.iinfo(keys.dtype).max, absent % 2**32
        self.slots[places, 0], self.slots[places, 1] = keys, values.view(np.uint32)

    def get(self, keys: np.ndarray) -> np.ndarray:
        return _get(self.slots, self.spread, keys.ravel()).reshape(keys.shape)


@inner
def home_slot(slots: np.ndarray, spread: int, key: Any) -> Any:
    top = np.uint64(key) >> np.uint64(8 * slots.itemsize - 32)
    return top * np.uint64(spread) >> np.uint64(32)


@inner
def value_of(slots: np.ndarray, spread: int, key: Any) -> Any:
    """`Index.get` for compiled code."""
    at = home = home_slot(slots, spread, key)
    # Without a branch, since no predictor could learn it.
    for step in range(_GLANCE):
        at += np.uint64(slots[home + np.uint64(step), 0] < key)
    while slots[at, 0] < key:
        at += np.uint64(1)
    # The last slot is always empty.
    return np.int32(slots[at if slots[at, 0] == key else np.uint64(len(slots) - 1), 1])


@compiled
def _get(slots: np.ndarray, spread: int, keys: np.ndarray) -> np.ndarray:
    values = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        prefetch(slots, home_slot(slots, spread, keys[min(at + _AHEAD, len(keys) - 1)]))
        values[at] = value_of(slots, spread, keys[at])
    return values


def changes(*columns: np.ndarray) -> np.ndarray:
    """Whether each row differs from the one before."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def require(holds: object, rule: str) -> None:
    """Check a part as it is built: compiled code trusts its shapes and indices."""
    if not holds:
        raise ValueError(f"expected {rule}")


def are_starts(starts: np.ndarray, runs: int, total: int) -> bool:
    """Whether `starts` cuts `total` items into `runs` runs."""
    if starts.shape != (runs + 1,) or starts.dtype.kind != "i":
        return False
    return bool(starts[0] == 0 and starts[-1] == total and (starts[1:] >= starts[:-1]).all())


def are_below(indices: np.ndarray, limit: int) -> bool:
    if indices.dtype.kind not in "iu":
        return False
    return not indices.size or bool(indices.min() >= 0 and indices.max() < limit)


@dataclass(frozen=True, eq=False)
class Ragged:
    """A list of lists of numbers."""

    starts: np.ndarray
    values: np.ndarray

    def __post_init__(self) -> None:
        require(are_starts(self.starts, len(self), len(self.values)), "rows that cover the values")

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], dtype: type = np.int32) -> "Ragged":
        starts = starts_of([len(row) for row in rows])
        return cls(starts, np.fromiter(chain.from_iterable(rows), dtype, starts[-1]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.starts[row] : self.starts[row + 1]]

    @property
    def owners(self) -> np.ndarray:
        """The row of each value."""
        return np.arange(len(self)).repeat(np.diff(self.starts))

    def gather(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For all the values of some rows: the index into `rows`, and the value."""
        owners, positions = expand(self.starts[rows], self.starts[rows + 1])
        return owners, self.values[positions]


@dataclass(frozen=True, eq=False)
class Strings:
    """A list of strings, each decoded when it is asked for, since tagging needs few of them."""

    data: np.ndarray
    """UTF-8 with a NUL after each string."""
    count: int

    @classmethod
    def of(cls, items: Iterable[str]) -> "Strings":
        text = "".join(item.replace("\0", " ") + "\0" for item in items)
        return Strings(np.frombuffer(text.encode(errors="replace"), np.uint8), text.count("\0"))

    @cached_property
    def items(self) -> list[str]:
        return self._counted(str(self.data.data, errors="replace").split("\0"))[:-1]

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[str]:
        return iter(self.items)

    def __getitem__(self, row: int) -> str:
        starts = self._starts
        return str(self._bytes[starts[row] : starts[row + 1] - 1], "utf8", "replace")

    def take(self, rows: np.ndarray) -> list[str]:
        text = _take_runs(self.data, self._starts.obj, rows)
        return str(text.data, errors="replace").split("\0")[:-1]

    @cached_property
    def _bytes(self) -> memoryview:
        return self.data.data

    @cached_property
    def _starts(self) -> memoryview:
        return self._counted(np.append(0, (self.data == 0).nonzero()[0] + 1).data)

    def _counted(self, pieces: Any) -> Any:
        if len(pieces) != self.count + 1:
            raise ModelError("The model's strings are damaged. Copy or install it again.")
        return pieces


@compiled
def _take_runs(values: np.ndarray, starts: Any, rows: np.ndarray) -> np.ndarray:
    size = 0
    for row in rows:
        size += starts[row + 1] - starts[row]
        prefetch(values, starts[row])
    taken, size = np.empty(size, values.dtype), 0
    for row in rows:
        for at in range(starts[row], starts[row + 1]):
            taken[size], size = values[at], size + 1
    return taken
