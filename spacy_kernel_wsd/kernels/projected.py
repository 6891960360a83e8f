"""The kernel over the vectors that a ready model's shared component gives to contexts."""

from dataclasses import dataclass

import numpy as np

from ..contexts.targets import Contexts
from ..parts import Part
from .base import FeatureKernel, Resources, resource


@dataclass(frozen=True)
class Projected(FeatureKernel):
    space: str = "space"

    def features(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        return resource(resources, self.space, Part).project(contexts)
