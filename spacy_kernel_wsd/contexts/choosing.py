"""From the chances of all the readings to the expressions that get a sense."""

import numpy as np

from ..compiled import compiled
from ..inventory.pos import VERB
from .language import COMMON_NOUN, CONTENT, PARTICIPLE
from .tokens import Readings, Tokens

_POSSIBLE, _LIKELY = 0.15, 0.5
"""The chance that a content word or a compound noun needs, and that anything else does."""
_TRUST_IN_TAGS = 2.0
_DOUBT = 0.05
"""A part of speech with a smaller share is dropped. A likely one keeps all its lemmas."""


def choose(
    tokens: Tokens, readings: Readings, pos: np.ndarray, chances: np.ndarray, taken: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of the readings to keep, their expressions, and their weights in those."""
    _, first, last, particle, _ = readings
    text = tokens.roles, tokens.classes, tokens.sentences
    leaders, totals, weights = _weigh(first, last, particle, pos, chances, *text)
    sizes = last - first + (particle >= 0)
    # Multiwords claim their tokens first: the longest, then the likeliest.
    rivals = (totals * sizes).nonzero()[0]
    if len(rivals) > 1:
        rivals = rivals[np.lexsort((-totals[rivals], -sizes[rivals]))]
    kept = _claim(rivals, first, last, particle, leaders, totals, weights, ~taken)
    return kept, leaders[kept], weights[kept]


@compiled
def _claim(
    rivals: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    particle: np.ndarray,
    leaders: np.ndarray,
    totals: np.ndarray,
    weights: np.ndarray,
    free: np.ndarray,
) -> np.ndarray:
    """The readings that get their tokens: some `rivals` in turn, and then single words."""
    meant = np.zeros(len(first), np.bool_)
    for row in rivals:
        end = max(last[row], particle[row])
        meant[row] = free[end]
        for at in range(first[row], last[row] + 1):
            meant[row] &= free[at]
        if meant[row]:
            free[end] = False
            for at in range(first[row], last[row] + 1):
                free[at] = False
    kept, count = np.empty(len(first), np.int64), 0
    for row in range(len(first)):
        meant[row] |= (
            (totals[row] > 0) & (first[row] == max(last[row], particle[row])) & free[first[row]]
        )
        kept[count] = row
        count += meant[leaders[row]] & (weights[row] != 0)
    return kept[:count]


@compiled
def _weigh(
    first: np.ndarray,
    last: np.ndarray,
    particle: np.ndarray,
    pos: np.ndarray,
    chances: np.ndarray,
    roles: np.ndarray,
    classes: np.ndarray,
    sentences: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each reading: the first one of the same tokens; on that one, their total chance if it
    is enough, else 0; and its weight among them."""
    leaders = np.empty(len(first), np.int64)
    totals, weights = np.empty(len(first)), np.empty(len(first))
    start = 0
    while start < len(first):
        opening, closing, end = first[start], last[start], start
        total = trusted = 0.0
        while end < len(first) and first[end] == opening and last[end] == closing:
            if particle[end] != particle[start]:
                break
            trust = _TRUST_IN_TAGS if pos[end] == classes[opening] else 1.0
            leaders[end], totals[end], weights[end] = start, 0.0, chances[end] * trust
            total, trusted, end = total + chances[end], trusted + weights[end], end + 1

        multiword = closing > opening or particle[start] >= 0
        nouns = roles[opening] & roles[closing] & COMMON_NOUN > 0
        content = nouns and closing == opening + 1 if multiword else roles[opening] & CONTENT > 0
        if closing + 1 < len(roles) and sentences[closing + 1] == sentences[closing]:
            # Before a participle, a verb is usually an auxiliary.
            content &= classes[opening] != VERB or not roles[closing + 1] & PARTICIPLE
        totals[start] = total if total > (_POSSIBLE if content else _LIKELY) else 0.0

        kept = 1e-30
        for row in range(start, end):
            share = 0.0
            for other in range(start, end):
                share += weights[other] * (pos[other] == pos[row])
            weights[row] *= share >= _DOUBT * trusted
            kept += weights[row]
        for row in range(start, end):
            weights[row] *= (min(total, 1.0) if multiword else 1.0) / kept
        start = end
    return leaders, totals, weights
