"""English, as the engine sees it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...arrays import Index
from ...contexts.spellings import unaccented
from ...contexts.tokens import Tokens
from ..generic import UNIVERSAL_CLASSES, Generic
from . import corrections, foreign, grammar
from .capitals import mark_styles
from .marks import MARKS
from .morphology import Morphology
from .tagger import Tagger
from .tags import PENN, PENN_CLASSES, PENN_ROLES

_CONTENT_WORDS = """amount back become bottom call empty front full give go keep make move
name part put say see seem serious show side take top whole""".split()
"""spaCy's list of stop words has these too."""
_PENN_CODES = Index(PENN)
_PREPOSITIONS = set("about against at by for from in of on to with without".split())


@dataclass(frozen=True, eq=False)
class English(Generic):
    code: str = "en"
    morphology: Morphology | None = None
    tagger: Tagger | None = None

    max_gap = grammar.MAX_GAP
    is_grammatical = staticmethod(grammar.is_grammatical)  # type: ignore[assignment]
    correct = staticmethod(corrections.correct)  # type: ignore[assignment]
    encloses_object = staticmethod(grammar.encloses_object)  # type: ignore[assignment]
    kind_of_word = staticmethod(grammar.kind_of_word)  # type: ignore[assignment]
    is_foreign = staticmethod(foreign.is_foreign)  # type: ignore[assignment]
    # WordNet has no accents.
    normalise = staticmethod(unaccented)  # type: ignore[assignment]

    @property
    def roles(self) -> np.ndarray:
        return PENN_ROLES

    @property
    def function_words(self) -> Collection[str]:
        return set(super().function_words).difference(_CONTENT_WORDS)

    def describe(self, form: str) -> tuple[int, int, int, int, int]:
        marks = MARKS.get(form, 0)
        if not self.morphology:
            return 0, 0, 0, 0, marks
        noun, verb, adjective, _ = self.morphology.bases(form)
        classes = self.morphology.classes(form)
        if not (noun or verb or adjective):
            return 0, 0, 0, classes, marks
        classes |= bool(noun) << 8 | bool(verb) << 9 | bool(adjective) << 10
        return _hash(noun), _hash(verb), _hash(adjective), classes, marks

    def bases(self, form: str) -> list[str]:
        return list(filter(None, self.morphology.bases(form))) if self.morphology else []

    def knows(self, lemma: str) -> bool | None:
        return bool(self.morphology.classes(lemma)) if self.morphology else None

    def head_word(self, words: Sequence[str]) -> int:
        ends = (at for at, word in enumerate(words) if at and word.lower() in _PREPOSITIONS)
        return next(ends, len(words)) - 1

    def read_tags(self, tags: np.ndarray, pos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        codes = _PENN_CODES.get(tags).astype(np.int64)
        return codes, np.where(codes >= 0, PENN_CLASSES[codes], UNIVERSAL_CLASSES[pos])

    def complete(self, tokens: Tokens, has_lemma: np.ndarray) -> None:
        mark_styles(tokens)
        if self.tagger and len(tokens):
            self.tagger.complete(tokens, has_lemma)


def _hash(base: str) -> int:
    return hash_string(base) if base else 0
