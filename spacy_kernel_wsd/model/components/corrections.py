"""Experts that adjust some words' scores, and leave the rest of a model exactly as it was."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import are_below, require
from ...inventory.table import Inventory
from ...kernels.base import Kernel
from ...parts import Part
from ..batch import Batch
from .experts import Experts


@dataclass(frozen=True, eq=False)
class Corrections(Part):
    """It has kernels and resources of its own, so other words do not pay for them."""

    words: np.ndarray
    experts: Experts
    kernels: dict[str, Kernel]
    resources: dict[str, Any]

    @property
    def uses(self) -> set[str]:
        return set()

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        mine = np.isin(batch.contexts.words, self.words)
        scores = np.zeros(len(batch.pairs[0]), np.float32)
        if mine.any():
            part = Batch(batch.contexts.take(mine), batch.inventory, self.kernels, self.resources)
            scores[mine[batch.pairs[0]]] = sum(self.experts.terms(part).values())
        return {"": scores}

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(are_below(self.words, len(inventory.word_pos)), "known words")
        self.experts.check(inventory, self.kernels)
