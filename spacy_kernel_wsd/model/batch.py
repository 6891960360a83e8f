"""Some targets with their candidate senses, as components score them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..arrays import expand
from ..compiled import compiled
from ..contexts.targets import Contexts
from ..inventory.table import Inventory
from ..kernels.base import FeatureKernel, Features, Kernel, Resources


@dataclass(frozen=True, eq=False)
class Batch:
    """Scores are flat arrays, with a value for each pair of a target and a sense of its word."""

    contexts: Contexts
    inventory: Inventory
    kernels: Mapping[str, Kernel]
    resources: Resources
    _features: dict[str, Features] = field(default_factory=dict)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The target and the sense of each pair."""
        return candidates(self.inventory, self.contexts.words)

    def features(self, name: str) -> Features:
        """A kernel's normalised features, which components share."""
        if name not in self._features:
            kernel = self.kernels[name]
            assert isinstance(kernel, FeatureKernel)
            self._features[name] = kernel.unit_features(self.contexts, self.resources)
        return self._features[name]


class Component(Protocol):
    """One of the parts whose scores add up."""

    @property
    def uses(self) -> set[str]:
        """The names of the model's kernels and resources that it reads."""

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        """The score of each pair, as named terms that add up to it."""

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        """Raise ValueError unless it fits the rest of the model."""


def in_use(
    components: Iterable[Component], kernels: Mapping[str, Kernel], resources: Resources
) -> dict[str, Any]:
    """The `kernels` and `resources` that some components need."""
    names = set().union(*(component.uses for component in components))
    kept = {name: kernel for name, kernel in kernels.items() if name in names}
    named = [*names, *(setting for kernel in kept.values() for setting in vars(kernel).values())]
    # Ours name their resources in their settings, but a user's kernel may read any.
    ours = all(type(each).__module__.startswith("spacy_kernel_wsd.") for each in kept.values())
    names = {each for each in named if isinstance(each, str)} if ours else set(resources)
    return {
        "kernels": kept,
        "resources": {name: resources[name] for name in resources if name in names},
    }


def candidates(inventory: Inventory, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return expand(inventory.word_starts[words], inventory.word_starts[words + 1])


@compiled
def softmax(scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Probabilities within each run of equal owners."""
    powers, end = np.empty(len(scores)), 0
    while end < len(scores):
        start, top, total = end, scores[end], 0.0
        while end < len(scores) and owners[end] == owners[start]:
            top, end = max(top, scores[end]), end + 1
        for at in range(start, end):
            powers[at] = np.exp(scores[at] - top)
            total += powers[at]
        for at in range(start, end):
            powers[at] /= total
    return powers
