"""The prior: what a sense scores before any context is read."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import require
from ..contexts.spellings import LOWER, UPPER
from ..contexts.targets import Contexts
from ..inventory.table import Inventory
from ..kernels.base import Kernel
from ..parts import Part
from .batch import Batch


@dataclass(frozen=True, eq=False)
class Prior(Part):
    frequency: np.ndarray
    """Each sense's log probability within its word."""
    capitals: np.ndarray
    """What a sense written with a capital gains, for each of the values of `capitalisation`."""

    @property
    def uses(self) -> set[str]:
        return set()

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        targets, senses = batch.pairs
        gains = self.capitals[capitalisation(batch.contexts)][targets]
        return {
            "frequency": self.frequency[senses],
            "capitals": gains * batch.inventory.capitalised[senses],
        }

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(self.frequency.shape == (len(inventory),), "a frequency for each sense")
        require(self.capitals.shape == (3,), "three gains")


def capitalisation(contexts: Contexts) -> np.ndarray:
    """For each target: 0 in lower case, 1 capitalised, 2 capitalised at a sentence's start."""
    shapes = contexts.tokens.shapes[contexts.first]
    capital = (shapes > LOWER) & (shapes <= UPPER)
    return capital * (1 + (contexts.window(1)[:, 0] < 0))
