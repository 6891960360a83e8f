"""The kernel over a pretrained encoder's vectors."""

from dataclasses import dataclass

import numpy as np

from ..contexts.targets import Contexts
from ..resources.encoder import Encoder
from ..resources.two_sided import TwoSided
from .base import FeatureKernel, Resources, check_setting, resource

_MAX_WINDOW = 100


@dataclass(frozen=True)
class Contextual(FeatureKernel):
    """The dot product of the mean vectors of the targets' word pieces."""

    encoder: str = "encoder"
    window: int = 0
    """How many tokens on each side go into the mean too."""

    def __post_init__(self) -> None:
        check_setting(0 <= self.window <= _MAX_WINDOW, f"window is 0 to {_MAX_WINDOW}", self.window)

    def features(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        tokens = contexts.tokens
        docs = tokens.docs[contexts.first]
        first = np.maximum(contexts.first - self.window, tokens.doc_starts[docs])
        last = np.minimum(contexts.last + self.window, tokens.doc_starts[docs + 1] - 1)
        encoder = resource(resources, self.encoder, Encoder)
        vectors = encoder.vectors(tokens, first, last)
        if isinstance(encoder, TwoSided) and len(split := (contexts.particle >= 0).nonzero()[0]):
            particles = contexts.particle[split]
            vectors[split] += encoder.vectors(tokens, particles, particles)
        return vectors
