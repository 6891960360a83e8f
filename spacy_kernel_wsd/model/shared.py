"""The shared component: contexts and senses as vectors in one space, learned across words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import require
from ..compiled import compiled
from ..contexts.features import FeatureTable, Sparse, Vectors
from ..inventory.table import Inventory
from ..kernels.base import FeatureKernel, Kernel
from ..parts import Part
from .batch import Batch
from .experts import check_sense_rows

_TILE = 32


@dataclass(frozen=True, eq=False)
class DefinitionSide:
    """A linear map from any definition's words to a sense's vector. Only training reads it."""

    domain: str
    projection: np.ndarray
    terms: np.ndarray
    """The rows of the domain model that have weights of their own, as head word and as any."""
    vectors: Vectors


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
    inner, width = right.shape
    # A row that repeats the one before, as a passage's topic does, is multiplied once.
    distinct, owners, count = np.empty(len(left), np.int64), np.empty(len(left), np.int64), 0
    for row in range(len(left)):
        k = 0
        while row and k < inner and left[row, k] == left[row - 1, k]:
            k += 1
        if k < inner or not row:
            distinct[count] = row
            count += 1
        owners[row] = count - 1
    products = np.empty((count, width), np.float32)
    # In tiles that stay in the fastest cache, and eight terms to each store.
    for tile in range(0, count, _TILE):
        for line in range(tile, min(tile + _TILE, count)):
            for at in range(width):
                products[line, at] = 0
            for k in range(inner - inner % 8, inner):
                for at in range(width):
                    products[line, at] += left[distinct[line], k] * right[k, at]
        for k in range(0, inner - inner % 8, 8):
            for line in range(tile, min(tile + _TILE, count)):
                row = distinct[line]
                a, b, c, d = left[row, k], left[row, k + 1], left[row, k + 2], left[row, k + 3]
                e, f, g, h = left[row, k + 4], left[row, k + 5], left[row, k + 6], left[row, k + 7]
                for at in range(width):
                    products[line, at] += (
                        a * right[k, at]
                        + b * right[k + 1, at]
                        + c * right[k + 2, at]
                        + d * right[k + 3, at]
                        + e * right[k + 4, at]
                        + f * right[k + 5, at]
                        + g * right[k + 6, at]
                        + h * right[k + 7, at]
                    )
    for row in range(len(left)):
        for at in range(width):
            total[row, at] += products[owners[row], at]
