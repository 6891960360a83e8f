"""Kernels over the words of a wide window, in no order (Giuliano et al. 2009, section 3.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..contexts.features import Sparse
from ..contexts.spellings import NUMBER
from ..contexts.targets import Contexts
from ..resources.domain_model import DomainModel
from .base import FeatureKernel, Resources, check_setting, resource

MAX_WINDOW = 1000


@dataclass(frozen=True)
class _Window(FeatureKernel):
    window: int = 50
    """Tokens on each side."""
    decay: float = 1.0
    """Each token counts this much less than its neighbour nearer the target."""
    within_sentence: bool = False

    def __post_init__(self) -> None:
        check_setting(0 < self.window <= MAX_WINDOW, f"window is 1 to {MAX_WINDOW}", self.window)
        check_setting(0 < self.decay <= 1, "decay is above 0 and at most 1", self.decay)

    @cached_property
    def _fading(self) -> np.ndarray:
        """By distance."""
        return np.append(0, self.decay ** np.arange(1, self.window + 1)).astype(np.float32)


@dataclass(frozen=True)
class BagOfWords(_Window):
    """K_BoW: the dot product of t · diag(IDF), for the frequencies t of lemmas."""

    idf: str | None = None
    """The domain model whose IDF to use; without one, all words weigh the same."""

    def features(self, contexts: Contexts, resources: Resources) -> Sparse:
        tokens, positions = contexts.tokens, contexts.window(self.window, self.within_sentence)
        fading = np.append(self._fading[:0:-1], self._fading)
        values = fading * ((tokens.shapes[positions] <= NUMBER) & (positions >= 0))
        if self.idf:
            model = resource(resources, self.idf, DomainModel)
            values *= model.weights[model.rows(tokens)[positions]]
        return Sparse.of(tokens.lemmas[positions], values)


@dataclass(frozen=True)
class Domain(_Window):
    """K_D: the dot product of t · diag(IDF) · D, for the domain matrix D."""

    domain: str = "domain"

    def features(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        model = resource(resources, self.domain, DomainModel)
        run = contexts.first, contexts.last
        return model.around(contexts.tokens, *run, self._fading, self.within_sentence)


@dataclass(frozen=True)
class Topic(FeatureKernel):
    """K_D over a long passage. Windows move in steps, so that nearby targets share the work."""

    window: int = 200
    step: int = 50
    domain: str = "domain"

    def __post_init__(self) -> None:
        check_setting(0 < self.window <= MAX_WINDOW, f"window is 1 to {MAX_WINDOW}", self.window)
        check_setting(0 < self.step <= self.window, "step is from 1 to the window", self.step)

    def features(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        model, tokens = resource(resources, self.domain, DomainModel), contexts.tokens
        first = contexts.first
        steps = first - (first - tokens.doc_starts[tokens.docs[first]]) % self.step
        return model.around(tokens, steps, steps + (self.step - 1), self._fading)

    @cached_property
    def _fading(self) -> np.ndarray:
        return np.ones(self.window + 1, np.float32)
