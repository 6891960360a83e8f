"""Noticing text in another language, many of whose words are spelt like English ones."""

import numpy as np

from ...compiled import compiled
from ...contexts.spellings import LOWER
from ...contexts.tokens import Tokens
from .marks import FUNCTION, LOOKALIKE, MARKER

_FEWEST_UNKNOWN = 5
_UNKNOWN_SHARE = 0.35
_UNKNOWN_A_MARKER = 6
_WORDS, _STRANGE, _MARKERS = range(3)


def is_foreign(tokens: Tokens) -> np.ndarray:
    """Whether each token's sentence has many unknown words, and next to none that mark English."""
    return _is_foreign(tokens.records, tokens.shapes, tokens.sentence_starts, tokens.docs)


@compiled
def _is_foreign(
    records: np.ndarray, shapes: np.ndarray, starts: np.ndarray, docs: np.ndarray
) -> np.ndarray:
    foreign, size = np.zeros(len(shapes), np.bool_), len(starts) - 1
    counts, unknowns = (
        np.zeros((size, 3), np.int64),
        np.zeros(docs[-1] + 1 if size else 0, np.int64),
    )
    for sentence in range(size):
        for at in range(starts[sentence], starts[sentence + 1]):
            lower, marks = shapes[at] == LOWER, records[at]["marks"]
            unknown = lower & (records[at]["classes"] | marks & FUNCTION == 0)
            unknowns[docs[at]] += unknown
            counts[sentence, _WORDS] += lower
            # Other languages' commonest words count twice, even where WordNet lists their spelling.
            counts[sentence, _STRANGE] += 2 if lower & (marks & LOOKALIKE > 0) else int(unknown)
            counts[sentence, _MARKERS] += marks & MARKER > 0
    for sentence in range(size):
        # A short sentence is judged with the ones beside it, unless it has a marker of its own.
        words = strange = 0
        for near in range(max(sentence - 1, 0), min(sentence + 2, size)):
            if docs[starts[near]] == docs[starts[sentence]]:
                words, strange = words + counts[near, _WORDS], strange + counts[near, _STRANGE]
        many = strange >= max(_FEWEST_UNKNOWN, _UNKNOWN_SHARE * words)
        if many and counts[sentence, _STRANGE] > _UNKNOWN_A_MARKER * counts[sentence, _MARKERS]:
            for at in range(starts[sentence], starts[sentence + 1]):
                foreign[at] = unknowns[docs[at]] > 1
    return foreign
