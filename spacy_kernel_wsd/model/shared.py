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
        state = np.tile(self.bias, (len(batch.contexts), 1))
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
    for row in range(len(left)):
        for k in range(0, inner - inner % 8, 8):
            for column in range(right.shape[1]):
                value = total[row, column]
                for step in range(8):
                    value += left[row, k + step] * right[k + step, column]
                total[row, column] = value
        for k in range(inner - inner % 8, inner):
            for column in range(right.shape[1]):
                total[row, column] += left[row, k] * right[k, column]
