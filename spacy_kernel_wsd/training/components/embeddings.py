"""Vectors with a sparse update. Thinc's optimisers would rewrite every row at every step."""

import numpy as np
from scipy.sparse import csr_array

from ...compiled import compiled


class Embeddings:
    """A vector for each column of some sparse matrices, trained by AdaGrad with a rate a row."""

    def __init__(self, size: int, rank: int, damping: float) -> None:
        self.values = np.zeros((size, rank), np.float32)
        self._squares = np.full(size, damping, np.float32)

    def update(self, inputs: csr_array, gradient: np.ndarray, rate: float) -> None:
        """`gradient` is that of `inputs @ self.values`."""
        entries = inputs.indptr, inputs.indices, inputs.data
        _adagrad(self.values, self._squares, *entries, gradient, rate)


@compiled
def _adagrad(
    values: np.ndarray,
    squares: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    gradient: np.ndarray,
    rate: float,
) -> None:
    for row in range(len(gradient)):
        square = np.float32(0)
        for dimension in range(gradient.shape[1]):
            square += gradient[row, dimension] * gradient[row, dimension]
        for entry in range(starts[row], starts[row + 1]):
            column = columns[entry]
            squares[column] += square * weights[entry] * weights[entry]
            step = np.float32(rate * weights[entry] / np.sqrt(squares[column]))
            for dimension in range(gradient.shape[1]):
                values[column, dimension] -= step * gradient[row, dimension]
