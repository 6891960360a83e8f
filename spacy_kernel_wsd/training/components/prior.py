"""Learn the prior from how often each sense occurs, and from the inventory's order."""

from dataclasses import dataclass

import numpy as np

from ...model.prior import Prior, capitalisation
from ..examples import Examples


@dataclass(frozen=True)
class SenseFrequency:
    smoothing: float = 3.0
    """How many imagined examples a word's first sense gets; its nth gets 1/n^`steepness` of it."""
    steepness: float = 0.7
    weight: float = 1.0

    def fit(self, examples: Examples) -> Prior:
        inventory, natural = examples.inventory, examples.take(examples.natural)
        words, firsts = inventory.sense_words, inventory.word_starts[:-1]
        ranks = np.arange(len(inventory)) - firsts[words] + 1
        counts = np.bincount(natural.labels.values, minlength=len(inventory))
        counts = counts + self.smoothing / ranks**self.steepness
        frequency = np.log(counts / np.add.reduceat(counts, firsts)[words])
        # Rounded values compress to a fraction of the size.
        rounded = np.round(frequency * 32).astype(np.float32) / 32
        return Prior(rounded, _capital_gains(natural))


def _capital_gains(examples: Examples) -> np.ndarray:
    """The log odds of a sense that is written with a capital, among words that have both kinds."""
    inventory = examples.inventory
    share = inventory.capitalised_share[examples.contexts.words]
    mixed = examples.take((share > 0) & (share < 1))
    chosen = inventory.capitalised[mixed.first_labels]
    counts = np.bincount(capitalisation(mixed.contexts) * 2 + chosen, minlength=6).reshape(3, 2) + 1
    return np.log(counts[:, 1] / counts[:, 0]).astype(np.float32)
