"""What a language's lists say of a form: its part of speech in the low byte, and flags above."""

from collections.abc import Mapping

import numpy as np
from spacy.parts_of_speech import IDS

from ...contexts.spellings import plain

OTHER, SUBJECT, PREPOSITION, DETERMINER, AUXILIARY = (
    int(IDS[name]) for name in ("X", "PRON", "ADP", "DET", "AUX")
)
_CLASSES = {
    "other": OTHER,
    "before_verbs": SUBJECT,
    "prepositions": PREPOSITION,
    "determiners": DETERMINER,
    "auxiliaries": AUXILIARY,
}
_FLAGS = "also_nouns articles titles given_names openers particles conjunctions stranders".split()
ALSO_NOUN, ARTICLE, PERSONS_TITLE, GIVEN_NAME, OPENER, PARTICLE, CONJUNCTION, STRANDER = (
    256 << bit for bit in range(len(_FLAGS))
)
"""A noun after a determiner; an article; what begins a person's name; punctuation that a capital
may follow; a separable verb's prefix; "and" or "or"; a word whose preposition comes later."""
_OPENERS = "\" ' « ( [ ¿ ¡ : -- • *".split()


def word_class(marks: np.ndarray) -> np.ndarray:
    return marks & 255


def marks_by_form(words: Mapping[str, str]) -> dict[str, int]:
    lists = {name: plain(text).split() for name, text in words.items()} | {"openers": _OPENERS}
    marks = {form: code for name, code in _CLASSES.items() for form in lists.get(name, ())}
    for bit, name in enumerate(_FLAGS):
        for form in lists.get(name, ()):
            marks[form] = marks.get(form, 0) | 256 << bit
    return marks
