"""Noticing text in another language, many of whose words are spelt like English ones."""

import numpy as np

from ...contexts.spellings import LOWER
from ...contexts.tokens import Tokens
from .marks import FUNCTION, LOOKALIKE, MARKER

_FEWEST_UNKNOWN = 5
_UNKNOWN_SHARE = 0.35
_UNKNOWN_A_MARKER = 6


def is_foreign(tokens: Tokens) -> np.ndarray:
    """Whether each token's sentence has many unknown words, and next to none that mark English."""
    lower, marks = tokens.shapes == LOWER, tokens.records["marks"]
    unknown = lower & (tokens.records["classes"] | marks & FUNCTION == 0)
    if np.count_nonzero(unknown) < 2:
        return np.zeros(len(tokens), bool)
    # Other languages' commonest words count twice, even where WordNet lists their spelling.
    evidence = np.maximum(unknown, 2 * (lower & (marks & LOOKALIKE > 0)))
    flags = np.array([lower, evidence, marks & MARKER > 0])
    starts = tokens.sentence_starts[:-1]
    own = np.add.reduceat(flags, starts, axis=1, dtype=np.int64)
    # A short sentence is judged with the ones beside it, unless it has a marker of its own.
    near, joined = own.copy(), np.diff(tokens.docs[starts]) == 0
    near[:2, 1:] += own[:2, :-1] * joined
    near[:2, :-1] += own[:2, 1:] * joined
    words, strange, markers = near
    many = strange >= np.maximum(_FEWEST_UNKNOWN, _UNKNOWN_SHARE * words)
    return (many & (own[1] > _UNKNOWN_A_MARKER * markers))[tokens.sentences]
