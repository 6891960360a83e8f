"""Definitions that only spell out an abbreviation. They name a thing, and say little of it."""

from collections.abc import Sequence

import numpy as np

from ...arrays import changes
from ...inventory.known import WORDNET, find_inventory
from ...inventory.sense import Sense

_MOST_WORDS = 10
_SENSES = 2


def are_expansions(senses: Sequence[Sense], words: np.ndarray) -> np.ndarray:
    """For each sense, whether at least half of its word's definitions spell the word out."""
    owners = changes(words).cumsum() - 1
    return (np.bincount(owners, [_spells_out(each) - 0.5 for each in senses]) >= 0)[owners]


def looked_up(expansion: str) -> str:
    """What WordNet says of a name such as "carbon monoxide", or ""."""
    if not (wordnet := find_inventory(WORDNET)):
        return ""
    rows = [row for word in wordnet.words(expansion, "NOUN") for row in wordnet.sense_rows(word)]
    senses = map(wordnet.sense, rows[:_SENSES])
    said = (text for each in senses for text in (*each.synonyms, each.definition or ""))
    return " ; ".join(said).replace("_", " ")


def _spells_out(sense: Sense) -> bool:
    """Whether a short definition begins as its word does, and has the other letters in order."""
    text = (sense.definition or "").lower()
    letters, rest = [*filter(str.isalnum, sense.lemma)], iter(text)
    is_short = text[:1] == sense.lemma[:1] and text.count(" ") < _MOST_WORDS
    return is_short and all(letter in rest for letter in letters)
