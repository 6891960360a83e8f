"""The shared component: contexts and senses as vectors in one space, learned across words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import require
from ..compiled import compiled
from ..contexts.features import FeatureTable, Sparse, Vectors
from ..inventory.table import Inventory
from ..kernels.base import FeatureKernel, Kernel
from .batch import Batch
from .experts import check_sense_rows

_TILE = 32


@dataclass(frozen=True, eq=False)
class Shared:
    """score = v(sense) · (h + relu(h) · hidden), where h is linear in the kernels' features."""

    inputs: dict[str, FeatureTable | np.ndarray]
    bias: np.ndarray
    hidden: np.ndarray
    rows: np.ndarray
    """Each sense's vector, or -1."""
    vectors: Vectors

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
    inner = left.shape[1]
    # In tiles that stay in the fastest cache, and eight terms to each store.
    for tile in range(0, len(left), _TILE):
        for k in range(0, inner - inner % 8, 8):
            for row in range(tile, min(tile + _TILE, len(left))):
                a, b, c, d, e, f, g, h = left[row, k : k + 8]
                for at in range(right.shape[1]):
                    total[row, at] += (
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
        for k in range(inner - inner % 8, inner):
            for at in range(right.shape[1]):
                total[row, at] += left[row, k] * right[k, at]
