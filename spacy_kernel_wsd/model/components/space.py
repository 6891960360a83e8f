"""The context side of a shared component, as a resource of another model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...contexts.targets import Contexts
from ...kernels.base import Kernel
from ...parts import Part
from ..batch import Batch
from .shared import Shared


@dataclass(frozen=True, eq=False)
class SharedSpace(Part):
    shared: Shared
    """Without its senses."""
    kernels: dict[str, Kernel]
    resources: dict[str, Any]
    centre: np.ndarray

    def project(self, contexts: Contexts) -> np.ndarray:
        batch = Batch(contexts, None, self.kernels, self.resources)  # type: ignore[arg-type]
        return self.shared.encode(batch) - self.centre
