"""Definitions that only spell out an abbreviation. They name a thing, and say little of it."""

import numpy as np

from ...inventory.known import WORDNET, find_inventory
from ..examples import Examples

_MOST_WORDS = 10
_SENSES = 2


def are_expansions(examples: Examples) -> np.ndarray:
    """For each sense, whether at least half of its word's definitions spell the word out."""
    if are_expansions not in examples.memo:
        inventory = examples.inventory
        words, lemmas, texts = inventory.sense_words, [*inventory.lemmas], [*inventory.definitions]
        pairs = zip(words.tolist(), inventory.synsets.tolist(), strict=True)
        votes = [_spells_out(lemmas[word], texts[synset].lower()) - 0.5 for word, synset in pairs]
        examples.memo[are_expansions] = (np.bincount(words, votes) >= 0)[words]
    return examples.memo[are_expansions]


def looked_up(expansion: str) -> str:
    """What WordNet says of a name such as "carbon monoxide", or ""."""
    if not (wordnet := find_inventory(WORDNET)):
        return ""
    rows = [row for word in wordnet.words(expansion, "NOUN") for row in wordnet.sense_rows(word)]
    senses = map(wordnet.sense, rows[:_SENSES])
    said = (text for each in senses for text in (*each.synonyms, each.definition or ""))
    return " ; ".join(said).replace("_", " ")


def _spells_out(word: str, text: str) -> bool:
    """Whether a short definition begins as its word does, and has the other letters in order."""
    rest, is_short = iter(text), text[:1] == word[:1] and text.count(" ") < _MOST_WORDS
    return is_short and all(letter in rest for letter in filter(str.isalnum, word))
