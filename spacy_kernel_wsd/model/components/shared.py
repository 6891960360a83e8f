"""The shared component: contexts and senses as vectors in one space, learned across words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import require
from ...compiled import compiled, inner
from ...contexts.features import FeatureTable, Sparse, Vectors
from ...inventory.table import Inventory
from ...kernels.base import FeatureKernel, Kernel
from ...parts import Part
from ..batch import Batch
from .experts import check_sense_rows


@dataclass(frozen=True, eq=False)
class DefinitionSide:
    """A linear map from any definition's words to a sense's vector. Only training reads it."""

    domain: str
    projection: np.ndarray
    terms: np.ndarray
    """The rows of the domain model that have weights of their own, as head word and as any."""
    vectors: Vectors
    centre: np.ndarray
    radius: float
    """The mean of contexts' vectors, and their usual distance from it."""


@dataclass(frozen=True, eq=False)
class Shared(Part):
    """score = v(sense) · (h + relu(h) · hidden), where h is linear in the kernels' features."""

    inputs: dict[str, FeatureTable | np.ndarray]
    bias: np.ndarray
    hidden: np.ndarray
    rows: np.ndarray
    """Each sense's vector, or -1."""
    vectors: Vectors
    definitions: DefinitionSide | None = None

    @property
    def uses(self) -> set[str]:
        return set(self.inputs)

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        targets, senses = batch.pairs
        return {"": self.vectors.dots(self.rows[senses], self.encode(batch), targets)}

    def encode(self, batch: Batch) -> np.ndarray:
        state = self.bias[None].repeat(len(batch.contexts), axis=0)
        for name, weights in self.inputs.items():
            features = batch.features(name)
            if isinstance(weights, FeatureTable):
                assert isinstance(features, Sparse)
                state += weights.sum(features)
            else:
                assert isinstance(features, np.ndarray)
                require(features.shape[1] == len(weights), "as many features as weights")
                _add_product(state, features, weights)
        _add_product(state, np.maximum(state, 0), self.hidden)
        return state

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        check_sense_rows(self.rows, self.vectors, inventory)
        rank = self.vectors.width
        require(self.bias.shape == (rank,) and self.hidden.shape == (rank, rank), "one rank")
        for name, weights in self.inputs.items():
            matrix = weights.vectors.values if isinstance(weights, FeatureTable) else weights
            require(matrix.shape[1:] == (rank,), "one rank")
            require(isinstance(kernels[name], FeatureKernel), "a kernel with features")


@compiled
def _add_product(total: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """total += left @ right. BLAS would start threads, and round a row by its batch mates."""
    (size, depth), width = left.shape, right.shape[1]
    # A row that repeats the one before, as a passage's topic does, is multiplied once.
    distinct, count = np.empty(size + 4, np.int64), 0
    for row in range(size):
        k = 0
        while row and k < depth and left[row, k] == left[row - 1, k]:
            k += 1
        distinct[count] = row
        count += k < depth or not row
    for line in range(count, count + 4):
        distinct[line] = size
    # A vector that straddles two cache lines takes twice as long to store.
    room = np.empty(4 * width + 16, np.float32)
    skipped = -np.int64(room.ctypes.data) % 64 // 4
    sums, factors = (
        room[skipped : skipped + 4 * width].reshape(4, width),
        np.empty((4, depth), np.float32),
    )
    for tile in range(0, count, 4):
        for line in range(4):
            source = np.uint64(min(distinct[tile + line], size - 1))
            for k in range(depth):
                factors[line, k] = left[source, k]
        _multiply(sums, factors, right)
        for line in range(4):
            for row in range(distinct[tile + line], distinct[tile + line + 1]):
                for at in range(width):
                    total[row, at] += sums[line, at]


@inner
def _multiply(sums: np.ndarray, factors: np.ndarray, right: np.ndarray) -> None:
    """Four rows and four terms at a time, so that each number that is loaded serves four times.
    As an inner function, it rounds all four rows alike."""
    whole = len(right) - len(right) % 4
    for line in range(4):
        for at in range(sums.shape[1]):
            sums[line, at] = 0
        for k in range(whole, len(right)):
            for at in range(sums.shape[1]):
                sums[line, at] += factors[line, k] * right[k, at]
    for step in range(whole // 4):
        k = 4 * step
        a, b = _four(factors, 0, k), _four(factors, 1, k)
        c, d = _four(factors, 2, k), _four(factors, 3, k)
        for at in range(sums.shape[1]):
            w, x, y, z = right[k, at], right[k + 1, at], right[k + 2, at], right[k + 3, at]
            sums[0, at] = sums[0, at] + a[0] * w + a[1] * x + a[2] * y + a[3] * z
            sums[1, at] = sums[1, at] + b[0] * w + b[1] * x + b[2] * y + b[3] * z
            sums[2, at] = sums[2, at] + c[0] * w + c[1] * x + c[2] * y + c[3] * z
            sums[3, at] = sums[3, at] + d[0] * w + d[1] * x + d[2] * y + d[3] * z


@inner
def _four(matrix: np.ndarray, row: int, at: int) -> tuple:
    return matrix[row, at], matrix[row, at + 1], matrix[row, at + 2], matrix[row, at + 3]
