"""Parts of speech without a tagger: from the lists, the capitals and the word before."""

import numpy as np
from spacy.parts_of_speech import IDS

from ...contexts.spellings import LOWER, NUMBER, TITLE, UPPER
from ...contexts.tokens import Tokens
from ..generic import UNIVERSAL_CLASSES
from .marks import (
    ALSO_NOUN,
    ARTICLE,
    AUXILIARY,
    DETERMINER,
    GIVEN_NAME,
    OPENER,
    OTHER,
    PERSONS_TITLE,
    PREPOSITION,
    SUBJECT,
    word_class,
)

OPEN, NOMINAL, GOVERNED, VERBAL, NO_NOUN, PREDICATE = len(UNIVERSAL_CLASSES) + np.arange(6)
"""The codes of content words that no tagger has seen: with no clue; after a determiner, a
preposition or a subject; in lower case where nouns have capitals; and after an auxiliary."""
DETACHED = PREDICATE + 1
"""The code of a separable verb's particle."""

_AFTER = np.full(len(UNIVERSAL_CLASSES), OPEN)
_AFTER[[DETERMINER, PREPOSITION, SUBJECT, AUXILIARY]] = NOMINAL, GOVERNED, VERBAL, PREDICATE
_HEADLINE_WORDS = 4


def guess_codes(tokens: Tokens, auxiliaries: np.ndarray) -> np.ndarray:
    marks, shapes, starts = tokens.records["marks"], tokens.shapes, tokens.line_starts[:-1]
    capital_nouns = tokens.language.has_capital_nouns

    def before(values: np.ndarray) -> np.ndarray:
        shifted = np.roll(values, 1)
        shifted[starts] = 0
        return shifted

    def after(values: np.ndarray) -> np.ndarray:
        shifted = np.roll(values, -1)
        shifted[starts - 1] = 0
        return shifted

    closed = word_class(marks)
    closed[(closed == 0) & (tokens.lemmas[:, None] == auxiliaries).any(1)] = AUXILIARY
    is_letter = (tokens.records["length"] == 1) & (tokens.language.code not in ("zh", "ja", "ko"))
    closed[(shapes >= NUMBER) | is_letter & (closed == 0)] = OTHER
    capital = (shapes == TITLE) & before(marks & OPENER == 0) | (shapes == UPPER)
    capital &= ~_is_headline(tokens, closed > 0, capital).repeat(np.diff(tokens.line_starts))
    determined = before(closed == DETERMINER) | capital & capital_nouns
    closed[determined & (marks & ALSO_NOUN > 0)] = 0
    capital &= closed == 0

    is_given = (marks & GIVEN_NAME > 0) & (shapes != LOWER)
    is_titled = (shapes == TITLE) & (closed == 0) | capital
    is_titled &= before(is_given | (marks & PERSONS_TITLE > 0))
    codes = np.where(closed > 0, closed, _AFTER[before(closed)])
    if capital_nouns:
        codes[(closed == 0) & (shapes == LOWER)] = NO_NOUN
        is_name = capital & (shapes == UPPER)
    else:
        # "el Gobierno" is a common noun, unless it begins a longer name.
        is_office = before(marks & ARTICLE > 0) & ~after(capital) & (shapes == TITLE)
        is_name = capital & ~is_office
    codes[capital] = IDS["NOUN"]
    codes[is_name | is_given | is_titled] = IDS["PROPN"]
    return codes


def _is_headline(tokens: Tokens, is_closed: np.ndarray, capital: np.ndarray) -> np.ndarray:
    """For each line, whether it is in capitals or in title case, so that they mark no names."""
    shapes = tokens.shapes
    is_lower, is_title = shapes == LOWER, capital & (shapes == TITLE)
    kinds = is_lower, is_lower & ~is_closed, shapes == UPPER, is_title, is_title & is_closed
    counts = np.add.reduceat(np.array(kinds, np.int32), tokens.line_starts[:-1], axis=1)
    lower, lower_content, upper, titled, titled_closed = counts
    # A list of names has capitals throughout too, but none on a function word.
    is_titled = (lower_content == 0) & (titled_closed > 0) & (titled + 1 >= _HEADLINE_WORDS)
    return (lower == 0) & (upper > 1) | is_titled
