"""From a model's probabilities to the senses that a user asked for."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..contexts.finder import Targets


@dataclass(frozen=True)
class View:
    modern: bool = False
    """Whether the senses that were added to the dictionary may be given."""
    abstain: bool = True


class Predictions(NamedTuple):
    """Pairs of a reading and a sense, grouped by expression."""

    targets: Targets
    readings: np.ndarray
    senses: np.ndarray
    probabilities: np.ndarray
    """0 for a sense that the view hides."""
    starts: np.ndarray
    """Where each expression's pairs begin."""
    unlisted: np.ndarray
    """For each expression, the probability that it has none of the senses that are shown."""
    declined: np.ndarray
    """Whether each expression gets no sense for that reason."""

    @property
    def best(self) -> np.ndarray:
        """Each expression's most probable pair. A tie goes to the inventory's earlier sense."""
        if not len(self.starts):
            return self.starts
        owners = self.starts.searchsorted(np.arange(len(self.senses)), "right") - 1
        highest = np.maximum.reduceat(self.probabilities, self.starts)[owners]
        winners = (self.probabilities == highest).nonzero()[0]
        return winners[winners.searchsorted(self.starts)]

    def ranked(self, count: int) -> list[list[tuple[int, float]]]:
        """Each expression's `count` most probable senses, with their probabilities."""
        order = np.lexsort((-self.probabilities, self.targets.expressions[self.readings]))
        probabilities = np.minimum(self.probabilities[order], 1).tolist()
        pairs = list(zip(self.senses[order].tolist(), probabilities, strict=True))
        bounds = pairwise([*self.starts.tolist(), len(pairs)])
        return [[each for each in pairs[a : min(b, a + count)] if each[1]] for a, b in bounds]

    def seen_in(self, view: View, added: np.ndarray) -> "Predictions":
        if not len(self.starts):
            return self
        hidden = added[self.senses] & (not view.modern)
        shown = np.where(hidden, 0, np.maximum(self.probabilities, 1e-300))
        listed = np.add.reduceat(shown, self.starts)
        unlisted = self.unlisted + np.add.reduceat(self.probabilities * hidden, self.starts)
        declined = (unlisted > listed) | hidden[self.best] if view.abstain else listed == 0
        return self._replace(probabilities=shown, unlisted=unlisted, declined=declined)
