"""The multiclass averaged perceptron with multilabel updates (Ciaramita and Johnson 2004)."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ...compiled import compiled


def averaged_perceptron(
    matrix: csr_array, labels: np.ndarray, seed: int = 0
) -> Iterator[np.ndarray]:
    """Yield, after each epoch, the mean of the weights over all steps: a column for each label.

    `labels` says whether each row has each label. Rows are shuffled anew for each epoch.
    """
    weights = np.zeros((matrix.shape[1], labels.shape[1]), np.float32)
    # The sum of each update times the steps before it gives the mean without visiting all weights.
    timed = np.zeros_like(weights)
    arrays = matrix.indptr.astype("i8"), matrix.indices.astype("i4"), matrix.data.astype("f4")
    labels, random, steps = np.ascontiguousarray(labels), np.random.default_rng(seed), 0
    while True:
        _epoch(weights, timed, *arrays, labels, random.permutation(len(labels)), steps)
        steps += len(labels)
        yield weights - timed / np.float32(steps)


@compiled
def _epoch(
    weights: np.ndarray,
    timed: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    steps: int,
) -> None:
    count = labels.shape[1]
    scores = np.empty(count, np.float32)
    for row in order:
        scores[:] = 0
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], values[entry]
            for label in range(count):
                scores[label] += value * weights[column, label]
        worst_right, best_wrong = np.inf, -np.inf
        for label in range(count):
            if labels[row, label]:
                worst_right = min(worst_right, scores[label])
            else:
                best_wrong = max(best_wrong, scores[label])
        if best_wrong >= worst_right:
            beaten = labels[row] & (scores <= best_wrong)
            errors = ~labels[row] & (scores >= worst_right)
            for label in range(count):
                if beaten[label] or errors[label]:
                    share = 1 / beaten.sum() if beaten[label] else -1 / errors.sum()
                    for entry in range(starts[row], starts[row + 1]):
                        weights[columns[entry], label] += share * values[entry]
                        timed[columns[entry], label] += steps * share * values[entry]
        steps += 1
