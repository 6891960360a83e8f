"""Any language, from what its spaCy pipeline gives and no more."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import spacy
from spacy.parts_of_speech import IDS
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ..contexts.language import COMMON_NOUN, CONTENT, NAME, PREPOSITION
from ..contexts.spellings import plain, unaccented
from ..contexts.tokens import Readings, Tokens
from ..inventory.pos import ANY, PARTS_OF_SPEECH, open_class

_ROLES = dict.fromkeys(("VERB", "ADJ", "ADV"), CONTENT)
_ROLES |= {"NOUN": CONTENT | COMMON_NOUN, "PROPN": NAME, "ADP": PREPOSITION}
UNIVERSAL_CLASSES = np.full(max(IDS.values()) + 1, ANY)
_UNIVERSAL_ROLES = np.zeros(len(UNIVERSAL_CLASSES), np.uint8)
for _name, _id in IDS.items():
    UNIVERSAL_CLASSES[_id] = PARTS_OF_SPEECH.index(open_class(_name))
    _UNIVERSAL_ROLES[_id] = _ROLES.get(_name, 0)
_HEAD_FIRST = {"ar", "ca", "es", "fa", "fr", "he", "id", "it", "pt", "ro", "th", "vi"}


@dataclass(frozen=True, eq=False)
class Generic:
    code: str
    stem: int = 0
    """Where nothing gives a lemma, so many first letters stand in for it; 0 for all."""

    @property
    def roles(self) -> np.ndarray:
        return _UNIVERSAL_ROLES

    @property
    def max_gap(self) -> int:
        return 0

    @property
    def cuts_letters(self) -> bool:
        return self.code == "zh"

    @property
    def function_words(self) -> Collection[str]:
        return spacy.util.get_lang_class(self.code).Defaults.stop_words

    def normalise(self, text: str) -> str:
        return plain(text)

    def term(self, text: str) -> int:
        return hash_string(self.normalise(text))

    def describe(self, form: str) -> tuple[int, int, int, int, int]:
        if not self.stem:
            return 0, 0, 0, 0, 0
        # The hyphen keeps a stem from being found as a word: "cartagena" is no "carta".
        is_long = len(form) >= self.stem and form.isalpha()
        return hash_string(f"{unaccented(form)[: self.stem]}-" if is_long else form), 0, 0, 0, 0

    def bases(self, form: str) -> list[str]:
        return []

    def knows(self, lemma: str) -> bool | None:
        return None

    def plural(self, lemma: str) -> str:
        return lemma + ("es" if lemma.endswith(("s", "x", "ch", "sh")) else "s")

    def head_word(self, words: Sequence[str]) -> int:
        content = [at for at, word in enumerate(words) if word.lower() not in self.function_words]
        return content[0 if self.code in _HEAD_FIRST else -1] if content else 0

    def read_tags(self, tags: np.ndarray, pos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return pos.astype(np.int64), UNIVERSAL_CLASSES[pos]

    def complete(self, tokens: Tokens, has_lemma: np.ndarray) -> None:
        if self.stem:
            tokens.lemmas[~has_lemma] = tokens.records["bases"][~has_lemma, 0]

    def is_foreign(self, tokens: Tokens) -> np.ndarray:
        return np.zeros(len(tokens), bool)

    def is_grammatical(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        return np.zeros(len(positions), bool)

    def encloses_object(self, tokens: Tokens, split: Readings) -> np.ndarray:
        return np.zeros(len(split.words), bool)

    def is_fragment(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        return np.zeros(len(readings.words), bool)

    def correct(
        self, tokens: Tokens, readings: Readings, pos: np.ndarray, chances: np.ndarray
    ) -> None:
        pass

    def kind_of_word(self, tokens: Tokens, position: int) -> str:
        return "a name here" if tokens.roles[position] & NAME else ""
