"""Noticing text in another language, many of whose words are spelt like English ones."""

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...arrays import find
from ...contexts.spellings import LOWER
from ...contexts.tokens import Tokens

_ENGLISH = "the of and to is that it for with you this are be have not my at from but they"
_OTHER = """al au con da das de dei del den des di die du e el en est et il ist la las le les lo
los mit na o op os par para pas per po pour sa se si son sur un una van y z"""
_FUNCTION_WORDS, _MARKERS, _LOOKALIKES = (
    np.sort(np.array([*map(hash_string, words)], np.uint64))
    for words in (STOP_WORDS, _ENGLISH.split(), _OTHER.split())
)
_FEWEST_UNKNOWN = 5
_UNKNOWN_SHARE = 0.35
_UNKNOWN_A_MARKER = 6


def is_foreign(tokens: Tokens) -> np.ndarray:
    """Whether each token's sentence has many unknown words, and next to none that mark English."""
    lower, forms = tokens.shapes == LOWER, tokens.forms
    unknown = lower & (tokens.records["classes"] == 0)
    unknown[unknown] = find(_FUNCTION_WORDS, forms[unknown]) < 0
    if unknown.sum() < 2:
        return np.zeros(len(tokens), bool)
    # Other languages' commonest words count twice, even where WordNet lists their spelling.
    evidence = np.maximum(unknown, 2 * (lower & (find(_LOOKALIKES, forms) >= 0)))
    flags = np.array([lower, evidence, find(_MARKERS, forms) >= 0])
    starts = tokens.sentence_starts[:-1]
    own = np.add.reduceat(flags, starts, axis=1, dtype=np.int64)
    # A short sentence is judged with the ones beside it, unless it has a marker of its own.
    near, joined = own.copy(), np.diff(tokens.docs[starts]) == 0
    near[:2, 1:] += own[:2, :-1] * joined
    near[:2, :-1] += own[:2, 1:] * joined
    words, strange, markers = near
    many = strange >= np.maximum(_FEWEST_UNKNOWN, _UNKNOWN_SHARE * words)
    return (many & (own[1] > _UNKNOWN_A_MARKER * markers))[tokens.sentences]
