"""From a model's probabilities to the senses that a user asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from ..contexts.finder import Targets
from ..inventory.groups import group_heads
from ..inventory.table import Inventory


@dataclass(frozen=True)
class View:
    modern: bool = False
    """Whether the senses that were added to the dictionary may be given."""
    abstain: bool = True
    coarse: bool = False
    """Whether the head of each group of senses stands for them all."""


EVERYTHING = View(modern=True, abstain=False)


class Predictions(NamedTuple):
    """Pairs of a reading and a sense, grouped by expression."""

    targets: Targets
    readings: np.ndarray
    senses: np.ndarray
    probabilities: np.ndarray
    """0 for a sense that the view hides, or sums into its group's head."""
    fine: np.ndarray
    """The probabilities before the view."""
    starts: np.ndarray
    """Where each expression's pairs begin."""
    best: np.ndarray
    """Each expression's most probable pair. A tie goes to the inventory's earlier sense."""
    unlisted: np.ndarray
    """For each expression, the probability that it has none of the senses that are shown."""
    declined: np.ndarray
    """Whether each expression gets no sense for that reason."""

    def pairs(self, expression: int) -> slice:
        return slice(*[*self.starts[expression : expression + 2], len(self.senses)][:2])

    def ranked(
        self, count: int, label: Callable[[np.ndarray], list] = np.ndarray.tolist
    ) -> list[list[list]]:
        """Each expression's `count` most probable senses, as rows or else by `label`, with their
        probabilities."""
        kept, ends = _likeliest(self.starts, self.probabilities, min(count, len(self.senses)))
        chances = np.minimum(self.probabilities[kept], 1).tolist()
        pairs = list(map(list, zip(label(self.senses[kept]), chances, strict=True)))
        return [pairs[start:end] for start, end in pairwise([0, *ends.tolist()])]


@compiled
def _likeliest(
    starts: np.ndarray, chances: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The best `count` possible pairs of each expression in order, and where each one's end."""
    kept, ends, end = np.empty(len(chances), np.int64), np.empty(len(starts), np.int64), 0
    for expression, opening in enumerate(starts):
        start = end
        for pair in range(
            opening, starts[expression + 1] if expression + 1 < len(starts) else len(chances)
        ):
            if chances[pair] > 0:
                at = end
                while at > start and chances[kept[at - 1]] < chances[pair]:
                    kept[at], at = kept[at - 1], at - 1
                kept[at], end = pair, min(end + 1, start + count)
        ends[expression] = end
    return kept[:end], ends


def viewed(
    inventory: Inventory, senses: np.ndarray, fine: np.ndarray, view: View
) -> tuple[np.ndarray, np.ndarray]:
    """New probabilities for some whole words' senses, and whether each is hidden."""
    hidden = (inventory.nones if view.modern else inventory.added)[senses]
    if not view.coarse or not len(senses):
        return fine.copy(), hidden
    steps = senses - group_heads(inventory, senses)
    return np.bincount(np.arange(len(senses)) - steps, fine, len(senses)), hidden | (steps > 0)


@compiled
def decide(
    owners: np.ndarray, chances: np.ndarray, unlisted: np.ndarray, hidden: np.ndarray, abstain: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The last four fields of `Predictions`, from each pair's expression and probability, which is
    set to 0 if it is hidden. `unlisted` is by the expressions' numbers."""
    size = len(unlisted)
    starts, best = np.empty(size, np.int64), np.empty(size, np.int64)
    rest, declined, count, end = np.empty(size), np.empty(size, np.bool_), 0, 0
    while end < len(owners):
        start = top = end
        listed, other, strongest_other = 0.0, unlisted[owners[start]], -1.0
        while end < len(owners) and owners[end] == owners[start]:
            if hidden[end]:
                other, strongest_other = other + chances[end], max(strongest_other, chances[end])
            chances[end] = 0 if hidden[end] else max(chances[end], 1e-300)
            top = end if chances[end] > chances[top] else top
            listed, end = listed + chances[end], end + 1
        outweighed = other > listed or strongest_other > chances[top]
        starts[count], best[count], rest[count] = start, top, other
        declined[count], count = listed == 0 or abstain and outweighed, count + 1
    return starts[:count], best[:count], rest[:count], declined[:count]
