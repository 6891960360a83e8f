"""Places around a target: an offset such as "-2", or the nearest word of a class, as in "+noun"."""

from functools import lru_cache

import numpy as np

from ..compiled import compiled
from ..inventory.pos import ADJ, NOUN, VERB
from .tokens import Tokens

ANCHORS = {"noun": NOUN, "verb": VERB, "adj": ADJ}
_ANCHOR_REACH = 5


@lru_cache(maxsize=256)
def compile_places(*places: str | int) -> np.ndarray:
    """A row for each place: how far to go, and the class at which to stop early, or -1."""
    rows = [
        (int(f"{place[0]}{_ANCHOR_REACH}"), ANCHORS[place[1:]])
        if isinstance(place, str) and place[1:] in ANCHORS
        else (int(place), -1)
        for place in places
    ]
    return np.array(rows, np.int64).reshape(-1, 2)


@lru_cache(maxsize=64)
def window_places(reach: int) -> np.ndarray:
    return compile_places(*range(-reach, reach + 1))


def positions_at(
    tokens: Tokens,
    first: np.ndarray,
    last: np.ndarray,
    places: np.ndarray,
    within_sentence: bool = True,
) -> np.ndarray:
    """For each run of tokens, the position of each place; -1 where there is none.

    Place 0 is the token that inflects: a verb's first, any other word's last.
    """
    units = tokens.sentences if within_sentence else tokens.docs
    first, last = np.ascontiguousarray(first, np.int64), np.ascontiguousarray(last, np.int64)
    return _positions_at(units, tokens.classes, first, last, places)


@compiled
def _positions_at(
    units: np.ndarray, classes: np.ndarray, first: np.ndarray, last: np.ndarray, places: np.ndarray
) -> np.ndarray:
    positions = np.empty((len(first), len(places)), np.int64)
    for row in range(len(first)):
        unit = units[first[row]]
        for column in range(len(places)):
            offset, wanted = places[column, 0], places[column, 1]
            leftward = offset < 0 or offset == 0 and classes[first[row]] == VERB
            start = first[row] if leftward else last[row]
            at = start + offset
            if wanted >= 0:
                step = -1 if leftward else 1
                at = start + step
                while 0 <= at < len(units) and classes[at] != wanted:
                    at = -1 if at == start + offset else at + step
            inside = 0 <= at < len(units) and (units[at] == unit or offset == 0)
            positions[row, column] = at if inside else -1
    return positions
