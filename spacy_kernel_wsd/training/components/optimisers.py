"""Parameters that update themselves from a gradient."""

import numpy as np
from scipy.sparse import csr_array

from ...compiled import compiled


class Adam:
    """A dense matrix, trained by Adam with decoupled weight decay."""

    def __init__(self, values: np.ndarray, decay: float) -> None:
        self.values = values.astype(np.float32)
        self._mean, self._square = np.zeros_like(self.values), np.zeros_like(self.values)
        self._decay, self._steps = decay, 0

    def update(self, gradient: np.ndarray, rate: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        correction = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self.values *= 1 - rate * self._decay
        self.values -= (rate * correction) * self._mean / (np.sqrt(self._square) + 1e-8)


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
