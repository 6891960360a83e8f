"""The prior: what a sense scores before any context is read."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import require
from ...contexts.language import NAME
from ...contexts.spellings import BLANK_LINE, TITLE, UPPER
from ...contexts.targets import Contexts
from ...inventory.table import Inventory
from ...kernels.base import Kernel
from ...parts import Part
from ..batch import Batch

CAPITALISATIONS = 64, 2, 2
_CAPITAL = np.isin(np.arange(BLANK_LINE + 1), (TITLE, UPPER)).astype(int)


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
        require(self.capitals.shape == CAPITALISATIONS, "a gain for each way of writing")


def capitalisation(contexts: Contexts) -> tuple[np.ndarray, ...]:
    """Each target's case, whether a plain sentence would give it a capital, and if it is tagged
    as a name."""
    tokens, first = contexts.tokens, contexts.first
    return tokens.cases[first], _CAPITAL[tokens.shapes[first]], tokens.roles[first] // NAME & 1
