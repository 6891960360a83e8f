"""What can be told from a token's spelling alone, worked out once for each spelling."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from spacy.strings import StringStore, hash_string  # type: ignore[attr-defined]

from ..arrays import Index
from .language import Language

LOWER, TITLE, UPPER, NUMBER, SYMBOL, HYPHEN, STOP, CLOSER, SPACE, NEW_LINE, BLANK_LINE = range(11)
"""Shapes. Those up to NUMBER are words; STOP ends a sentence, and a CLOSER may follow it."""

RECORD = np.dtype(
    [
        ("id", "u8"),  # spaCy's, of the spelling as it is written
        ("form", "u8"),
        ("bases", "u8", 3),  # as a noun, a verb and an adjective; 0 where it inflects none
        ("suffix", "u4"),
        ("ending", "u4"),
        ("classes", "u2"),  # the parts of speech that WordNet allows it
        ("shape", "u2"),
        ("length", "u4"),
        ("marks", "u2"),  # the language's own bits
        ("is_phrase", "u2"),  # see `phrase_words`
        ("ends_in_capital", "u2"),
        ("ends_in_hyphen", "u2"),
    ]
)
_pack = struct.Struct("=5Q2I2HI4H").pack
_PLAIN = str.maketrans(
    dict.fromkeys("‘’ʼ´`", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("–—", "--")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_ALIASES = {"``": '"', "''": '"'}
_PHRASE = re.compile(r"[^\W\d_]+(?:_[^\W\d_]+)+|\S+\s.*\S", re.DOTALL)
_MAX_CACHED = 200_000


def plain(text: str) -> str:
    """Lower case with plain typography."""
    if text.isascii():
        return _ALIASES.get(text) or text.lower()
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).lower()


def unaccented(text: str) -> str:
    if text.isascii():
        return plain(text)
    letters = unicodedata.normalize("NFKD", text.translate(_PLAIN)).lower()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def singulars(form: str) -> list[str]:
    """What a plain plural may be the plural of: the reverse of `Language.plural`."""
    return [form.removesuffix(ending) for ending in ("s", "es") if form[1:].endswith(ending)]


def phrase_words(text: str) -> list[re.Match]:
    """The words of a token that is several, such as "ice cream" or "ice_cream"; else none."""
    is_phrase = not text.isalpha() and _PHRASE.fullmatch(text)
    return list(re.finditer(r"[^\s_]+", text)) if is_phrase else []


class Spellings:
    """The records that a model brings, and a bounded cache of others. Threads may share it: at
    worst they repeat some work."""

    def __init__(self, language: Language, common: np.ndarray | None = None) -> None:
        self._language = language
        self._common = np.zeros(0, RECORD) if common is None else common.view(RECORD)[:, 0]
        self._rows = Index(self._common["id"].copy())
        self._cache: dict[int, bytes] = {}

    def look_up(
        self, ids: np.ndarray, docs: np.ndarray, strings: Sequence[StringStore]
    ) -> np.ndarray:
        """The records of some of spaCy's string ids, which have a row for each of `docs`."""
        rows = self._rows.get(ids)
        records = self._common.take(rows) if len(self._common) else np.empty(ids.shape, RECORD)
        if len(rare := (rows.ravel() < 0).nonzero()[0]):
            if len(self._cache) > _MAX_CACHED:
                self._cache = {}
            cache, wanted = self._cache, ids.take(rare).tolist()
            if unknown := set(wanted).difference(cache):
                owners = dict(zip(wanted, docs[rare // ids.shape[1]].tolist(), strict=True))
                for id in unknown:
                    cache[id] = self._describe(id, strings[owners[id]][id])
            records.put(rare, np.frombuffer(b"".join(map(cache.__getitem__, wanted)), RECORD))
        return records

    def _describe(self, id: int, text: str) -> bytes:
        # spaCy's tokenizer leaves a full stop on a word that ends in a decomposed accent.
        stuck = len(text) > 2 and text[-1] == "." and unicodedata.combining(text[-2])
        form = self._language.normalise(text[:-1] if stuck else text)
        *bases, classes, marks = self._language.describe(form)
        # It leaves one on "SaaS" and "R&D" too, where it may also be the word's own.
        if len(text) > 2 and text[-2].isupper() and text.find(".") == len(text) - 1:
            bases[0] = self._language.term(text[:-1])
        looks = classes, _shape(text, form), len(text), marks, bool(phrase_words(text))
        ends = text[-1:].isupper(), text[1:].endswith("-")
        return _pack(id, hash_string(form), *bases, *_suffix_hashes(form[-3:]), *looks, *ends)


@lru_cache(maxsize=8192)
def _suffix_hashes(suffix: str) -> tuple[int, int]:
    return hash_string(suffix) >> 32, hash_string(suffix[-2:]) >> 32


def _shape(text: str, form: str) -> int:
    if text[:1].isalpha():
        if not text[0].isupper():
            return LOWER
        return UPPER if len(text) > 1 and text.isupper() else TITLE
    if not form or text.isspace():
        return SPACE + min(text.count("\n"), 2)
    if form == "-":
        return HYPHEN
    if not form.strip(".!?。"):
        return STOP
    if form in ('"', "'", ")", "]", "»"):
        return CLOSER
    if any(map(str.isdigit, form)):
        return NUMBER
    return LOWER if any(map(str.isalpha, form)) else SYMBOL
