"""Learn the prior from how often each sense occurs, and from the inventory's order."""

from dataclasses import dataclass

import numpy as np

from ...model.components.experts import Experts
from ...model.components.prior import CAPITALISATIONS, Prior, capitalisation
from ..examples import Examples

_LEANING = 4
# With no example to go by, lower case speaks against a name, and a tagged name's capital for it.
_UNTAUGHT_GAINS = np.array([[-4, -4], [0, 4]], np.float32)


@dataclass(frozen=True)
class SenseFrequency:
    smoothing: float = 3.0
    """How many imagined examples a word's first sense gets; its nth gets 1/n^`steepness` of it."""
    steepness: float = 0.7
    added: float = 0.15
    """The factor on the imagined examples of an added sense, since most are rare."""
    listed: float = 0.5
    """The part that the dictionary's own frequencies play, for a word that has them."""
    weight: float = 1.0

    def fit(self, examples: Examples) -> Prior:
        inventory, natural = examples.inventory, examples.take(examples.natural)
        words, firsts = inventory.sense_words, inventory.word_starts[:-1]
        ranks = np.arange(len(inventory)) - firsts[words] + 1
        counts = np.bincount(natural.labels.values, minlength=len(inventory))
        counts = counts + self.smoothing / ranks**self.steepness * np.where(
            inventory.added, self.added, 1
        )
        totals = np.add.reduceat(inventory.frequencies, firsts)[words]
        listed = self.listed * inventory.frequencies / np.maximum(totals, 1e-9)
        counted = (1 - self.listed * (totals > 0)) * counts / np.add.reduceat(counts, firsts)[words]
        frequency = np.log(listed + counted) * np.logical_not(examples.lent)
        # Rounded values compress to a fraction of the size.
        rounded = np.round(frequency * 32).astype(np.float32) / 32
        return Prior(rounded, _capital_gains(natural))


@dataclass(frozen=True)
class Unseen:
    """A point for each sense with no natural example. The other components have only ever seen it
    lose, and so count that against it more than a new text warrants."""

    weight: float = 0.5

    def fit(self, examples: Examples) -> Experts:
        return Experts((~examples.seen).astype(np.float32), [])


def _capital_gains(examples: Examples) -> np.ndarray:
    """How far each way of writing moves the log odds of a sense that has a capital."""
    inventory = examples.inventory
    share = inventory.capitalised_share[examples.contexts.words]
    mixed = examples.take((share > 0) & (share < 1))
    if not len(mixed):
        return np.broadcast_to(_UNTAUGHT_GAINS, CAPITALISATIONS).copy()
    chosen = inventory.capitalised[mixed.first_labels]
    counts = np.zeros((2, *CAPITALISATIONS))
    np.add.at(counts, (1 * chosen, *capitalisation(mixed.contexts)), 1)
    # A rare way of writing leans on all those that would have the same capital and tag.
    broad = counts.sum(axis=1, keepdims=True) + 1
    common, named = counts + _LEANING * broad / broad.sum(axis=0)
    return np.log(named / common * broad[0].sum() / broad[1].sum()).astype(np.float32)
