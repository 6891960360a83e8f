"""Whether a use of a word has one of a user's senses, or another of the word's meanings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Ragged, are_below, expand, require
from ..contexts.features import Vectors
from ..contexts.spellings import LOWER, NUMBER, TITLE
from ..contexts.targets import Contexts
from ..contexts.tokens import LOWERED, OPENS, SHOUTED
from ..inventory.pos import ANY
from ..inventory.table import Inventory
from ..parts import Part
from .batch import Batch

UNTOLD, SMALL, CAPITAL, SHOUT = range(4)
"""What a target's letters tell."""
_UNLIKELY, _UNCLAIMED = 1e-3, 0.02
# The weights were fitted on fine senses. Users' senses lie further from their rivals.
_STEEPNESS = 2


@dataclass(frozen=True, eq=False)
class Rivals(Part):
    """A contest sets one sense against the word's WordNet senses in one part of speech. Some of
    those rivals mean the same as the sense: it claims them."""

    kernels: Sequence[str]
    """Their features stand side by side."""
    first_contests: np.ndarray
    """By word and part of speech, its first sense's contest; -1 for a word with no rivals."""
    rivals: Ragged
    """Each contest's rows of `vectors`."""
    standings: np.ndarray
    """For each of those: its share of the word's uses, its share of the sense's uses, and how far
    the sense claims it."""
    vectors: Vectors
    bias: np.ndarray
    own: Vectors
    """Each sense's vector, from its definition and examples."""
    weights: np.ndarray
    """For each contest, those of the columns of `evidence`."""
    offsets: np.ndarray
    """For each contest, the log odds to start from, by what the letters tell."""

    @property
    def uses(self) -> set[str]:
        return set(self.kernels)

    def chances(self, batch: Batch) -> np.ndarray:
        """For each target, the probability that it has none of its word's senses."""
        contexts, (targets, senses) = batch.contexts, batch.pairs
        features, words = np.hstack([batch.features(x) for x in self.kernels]), contexts.words
        firsts = self.first_contests[words, contexts.tokens.classes[contexts.head]]
        targets, senses = (column[firsts[targets] >= 0] for column in (targets, senses))
        contests = firsts[targets] + senses - batch.inventory.word_starts[words[targets]]
        pairs, entries = expand(self.rivals.starts[contests], self.rivals.starts[contests + 1])
        rows = self.rivals.values[entries]
        scores = self.vectors.dots(rows, features, targets[pairs]) + self.bias[rows]
        logits = (evidence(pairs, scores, self.standings[entries]) * self.weights[contests]).sum(1)
        logits += self.own.dots(senses, features, targets)
        logits += self.offsets[contests, letters(contexts)[targets]]
        odds = np.bincount(targets, np.exp(logits), len(words))
        return (firsts >= 0) / (1 + odds**_STEEPNESS)

    def check(self, inventory: Inventory) -> None:
        size, sizes = len(self.rivals), inventory.polysemy[:, None]
        require(self.first_contests.shape == (len(sizes), ANY + 1), "contests for each word")
        require((self.first_contests + sizes <= size).all() or not size, "whole contests")
        require(are_below(self.rivals.values, len(self.vectors)), "rivals with vectors")
        require(len(self.own) == len(inventory), "a vector for each sense")


def evidence(pairs: np.ndarray, scores: np.ndarray, standings: np.ndarray) -> np.ndarray:
    """For each contest, as logs: how much likelier the context is under the rivals that the sense
    is used as, and under the unclaimed ones; and how well it fits all rivals, and the unclaimed."""
    shares, own_shares, claims = standings.T
    likelihoods, free = np.exp(scores.astype(float)), shares * (1.01 - claims)
    total, own, unclaimed, spare = (
        np.bincount(pairs, column)
        for column in (likelihoods * shares, likelihoods * own_shares, likelihoods * free, free)
    )
    ratios = own / total + _UNLIKELY, (unclaimed / total + _UNCLAIMED) / (spare + _UNCLAIMED)
    return np.log(np.column_stack([*ratios, total, unclaimed / spare]))


def letters(contexts: Contexts) -> np.ndarray:
    cases = contexts.tokens.cases[contexts.first]
    shape, style = cases & NUMBER, cases & LOWERED
    is_untold = (style > 0) | (shape == NUMBER) | (shape == TITLE) & (cases & OPENS > 0)
    return np.select([style == SHOUTED, is_untold, shape == LOWER], [SHOUT, UNTOLD, SMALL], CAPITAL)
