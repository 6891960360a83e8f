"""The candidate that every word has: none of its senses."""

from dataclasses import dataclass

import numpy as np

from ..arrays import require
from ..parts import Part


@dataclass(frozen=True, eq=False)
class Doubt(Part):
    """How well a context fits a word's senses at all, rather than one against another."""

    weights: dict[str, float]
    """What each component's score counts towards the fit."""
    bias: float | np.ndarray
    """One for all the words, or one for each."""
    crowding: float
    """The weight of the log of the number of senses: among many, one will seem to fit."""
    rate: float
    """The share of uses that have no listed sense, before the context is read."""
    sharpness: float
    """How far the fit overrules the finder where a token could be several words."""
    scored: np.ndarray
    """Whether each word's fit can be told. A rare word with one sense has no vector."""

    def __post_init__(self) -> None:
        require(0 < self.rate < 1 and self.scored.dtype == bool, "a rate and a flag a word")
        require(np.shape(self.bias) in ((), self.scored.shape), "a bias for each word")

    def fits(self, words: np.ndarray, sizes: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """The log of how much likelier each context is if the word has one of its senses."""
        bias = self.bias[words] if isinstance(self.bias, np.ndarray) else self.bias
        return (evidence + bias + self.crowding * np.log(sizes)) * self.scored[words]

    def chances(self, fits: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.exp(fits) * (1 / self.rate - 1))
