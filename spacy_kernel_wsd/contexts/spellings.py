"""What can be told from a token's spelling alone, worked out once for each spelling."""

import struct
import unicodedata
from functools import lru_cache

import numpy as np
from spacy.strings import StringStore, hash_string  # type: ignore[attr-defined]

from ..languages.english.morphology import Morphology

LOWER, TITLE, UPPER, NUMBER, SYMBOL, HYPHEN, STOP, CLOSER, SPACE, BLANK_LINE = range(10)
"""Shapes. Those up to NUMBER are words; STOP ends a sentence, and a CLOSER may follow it."""

RECORD = np.dtype(
    [
        ("form", "u8"),
        ("bases", "u8", 3),  # as a noun, a verb and an adjective; 0 where it inflects none
        ("suffix", "u4"),
        ("ending", "u4"),
        ("classes", "u2"),  # the parts of speech that WordNet allows it
        ("shape", "u2"),
        ("length", "u4"),
    ]
)
_pack = struct.Struct("=4Q2I2HI").pack
_PLAIN = str.maketrans(
    dict.fromkeys("‘’ʼ´`", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("–—", "--")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_ALIASES = {"``": '"', "''": '"'}
_MAX_CACHED = 200_000


def normalise(text: str, lang: str) -> str:
    """Lower case with plain typography; for English, without accents too, as WordNet has it."""
    if text.isascii():
        return _ALIASES.get(text) or text.lower()
    text = text.translate(_PLAIN)
    if lang != "en":
        return unicodedata.normalize("NFKC", text).lower()
    letters = unicodedata.normalize("NFKD", text).lower()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def term_hash(text: str, lang: str) -> int:
    """The number that stands for a word in arrays and in models."""
    return hash_string(normalise(text, lang))


class Spellings:
    """A bounded cache of records. Threads may share it: at worst they repeat some work."""

    def __init__(self, lang: str, morphology: Morphology | None, stem: int = 0) -> None:
        self._lang, self._morphology, self._stem = lang, morphology, stem
        self._records: dict[int, bytes] = {}

    def look_up(self, ids: list[int], strings: StringStore) -> bytes:
        """The packed records of some of spaCy's string ids."""
        if len(self._records) > _MAX_CACHED:
            self._records = {}
        records = self._records
        for unknown in set(ids).difference(records):
            records[unknown] = self._describe(strings[unknown])
        return b"".join(map(records.__getitem__, ids))

    def _describe(self, text: str) -> bytes:
        # spaCy's tokenizer leaves a full stop on a word that ends in a decomposed accent.
        stuck = len(text) > 2 and text[-1] == "." and unicodedata.combining(text[-2])
        form = normalise(text[:-1] if stuck else text, self._lang)
        noun = verb = adjective = classes = 0
        if self._stem:
            # The hyphen keeps a stem from being found as a word: "cartagena" is no "carta".
            is_long = len(form) >= self._stem and form.isalpha()
            noun = hash_string(f"{normalise(form, 'en')[: self._stem]}-" if is_long else form)
        elif self._morphology:
            bases = self._morphology.bases(form)
            classes = self._morphology.classes(form)
            if any(bases):
                noun, verb, adjective = (hash_string(base) if base else 0 for base in bases[:3])
                classes |= bool(noun) << 8 | bool(verb) << 9 | bool(adjective) << 10
        suffix, ending = _suffix_hashes(form[-3:])
        shape = _shape(text, form)
        return _pack(
            hash_string(form), noun, verb, adjective, suffix, ending, classes, shape, len(text)
        )


@lru_cache(maxsize=8192)
def _suffix_hashes(suffix: str) -> tuple[int, int]:
    return hash_string(suffix) >> 32, hash_string(suffix[-2:]) >> 32


def _shape(text: str, form: str) -> int:
    if text[:1].isalpha():
        if not text[0].isupper():
            return LOWER
        return UPPER if len(text) > 1 and text.isupper() else TITLE
    if not form or text.isspace():
        return BLANK_LINE if text.count("\n") > 1 else SPACE
    if form == "-":
        return HYPHEN
    if not form.strip(".!?。"):
        return STOP
    if form in ('"', "'", ")", "]", "»"):
        return CLOSER
    if any(map(str.isdigit, form)):
        return NUMBER
    return LOWER if any(map(str.isalpha, form)) else SYMBOL
