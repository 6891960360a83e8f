"""What a kernel is.

A kernel is a frozen dataclass of JSON settings, registered in `registry.kernels`. It gives either
a feature map or a Gram matrix. The engine normalises it, so that K(x, x) is 1 or 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..compiled import compiled
from ..contexts.features import Sparse
from ..contexts.targets import Contexts
from ..errors import ConfigError

Resources = Mapping[str, Any]
Features = Sparse | np.ndarray


class Kernel(ABC):  # noqa: B024 - its two kinds have the abstract methods
    @property
    def needs(self) -> str:
        """The annotation without which it is useless: "tags", "parse" or ""."""
        return ""


class FeatureKernel(Kernel):
    """The dot product of feature vectors. Its experts fold into weights."""

    @abstractmethod
    def features(self, contexts: Contexts, resources: Resources) -> Features:
        """A row for each target: a dense matrix, or hashed features."""

    def unit_features(self, contexts: Contexts, resources: Resources) -> Features:
        features = self.features(contexts, resources)
        rows = features.keys if isinstance(features, Sparse) else np.asarray(features)
        if rows.ndim != 2 or len(rows) != len(contexts):
            raise ConfigError(f"{self!r} must give a matrix with a row for each target.")
        if isinstance(features, Sparse):
            return Sparse(features.keys, _unit_rows(_merged_values(*features)))
        return _unit_rows(np.ascontiguousarray(rows, np.float32))


class GramKernel(Kernel):
    """Any positive semi-definite function. Its experts keep their support vectors."""

    @abstractmethod
    def encode(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        """A numeric row for each target, holding all that `gram` needs."""

    @abstractmethod
    def gram(self, left: np.ndarray, right: np.ndarray, resources: Resources) -> np.ndarray:
        """The kernel between each of some encoded rows and each of some others."""

    def scales(self, rows: np.ndarray, resources: Resources) -> np.ndarray:
        """1 / √K(x, x) for each encoded row."""
        blocks = np.split(rows, range(16, len(rows), 16))
        diagonals = [self.gram(block, block, resources).diagonal() for block in blocks]
        squares = np.concatenate(diagonals)
        return (squares > 0) / np.sqrt(np.maximum(squares, 1e-30))


def resource(resources: Resources, name: str, kind: type) -> Any:
    if not isinstance(resources.get(name), kind):
        raise ConfigError(
            f"A kernel needs a {kind.__name__} named {name!r}. Add it to the config's "
            f"`resources`, which has: {', '.join(resources) or 'nothing'}."
        )
    return resources[name]


def check_setting(holds: bool, rule: str, value: object) -> None:
    if not holds:
        raise ConfigError(f"{rule}, not {value!r}.")


@compiled
def _merged_values(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Add each repeated key into its first slot."""
    merged = np.empty(values.shape, np.float32)
    size = 16
    while size < 4 * keys.shape[1]:
        size *= 2
    slots = np.empty(size, np.int32)
    for row in range(len(keys)):
        for bucket in range(size):
            slots[bucket] = -1
        for slot in range(keys.shape[1]):
            merged[row, slot] = 0
            if values[row, slot] != 0:
                bucket = keys[row, slot] & (size - 1)
                while slots[bucket] >= 0 and keys[row, slots[bucket]] != keys[row, slot]:
                    bucket = (bucket + 1) & (size - 1)
                if slots[bucket] < 0:
                    slots[bucket] = slot
                merged[row, slots[bucket]] += values[row, slot]
    return merged


@compiled
def _unit_rows(rows: np.ndarray) -> np.ndarray:
    scaled = np.empty(rows.shape, np.float32)
    for row in range(len(rows)):
        square = np.float32(1e-30)
        for column in range(rows.shape[1]):
            square += rows[row, column] * rows[row, column]
        scale = np.float32(square**-0.5)
        for column in range(rows.shape[1]):
            scaled[row, column] = rows[row, column] * scale
    return scaled
