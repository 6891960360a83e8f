"""The linked component: another model's scores, for the senses that two inventories share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import are_below, require
from ...inventory.table import Inventory
from ...kernels.base import Kernel
from ...parts import Part
from ..batch import Batch, candidates, softmax
from ..model import Model

_UNSHARED = -3.0
"""The log probability of a sense that the other model lacks."""


@dataclass(frozen=True, eq=False)
class Linked(Part):
    model: Model
    rows: np.ndarray
    """Each sense's row in the other model, or -1. A word's rows all belong to one word there."""

    @property
    def uses(self) -> set[str]:
        return set()

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        (targets, senses), other = batch.pairs, self.model.inventory
        scores, shared = np.full(len(senses), _UNSHARED), self.rows[senses] >= 0
        rows = self.rows[senses[shared]]
        asked, firsts, owners = np.unique(targets[shared], return_index=True, return_inverse=True)
        words = other.sense_words[rows[firsts]].astype(np.int32)
        readings, _ = candidates(other, words)
        chances = softmax(
            self.model.scores(replace(batch.contexts.take(asked), words=words)), readings
        )
        pairs = readings.searchsorted(owners) + rows - other.word_starts[words][owners]
        scores[shared] = np.log(chances[pairs] + 1e-30)
        return {"": scores}

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(self.rows.shape == (len(inventory),), "a row for each sense")
        require(are_below(self.rows + 1, len(self.model.inventory) + 1), "rows of the other model")
