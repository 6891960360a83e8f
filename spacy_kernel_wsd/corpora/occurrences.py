"""Finding the word that a user named in the text of an example."""

import re
import unicodedata
from collections.abc import Callable, Container, Sequence

from ..contexts.spellings import singulars
from .gloss_examples import Bases

# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces, and Korean joins its
# particles to the word, so each of their letters is a unit.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "".join(mark for mark in map(chr, range(0x2000)) if unicodedata.category(mark)[0] == "M")
_UNIT = re.compile(rf"(?:[^\W_{_UNSPACED}][{_MARKS}\u00ad]*+)++|[^\s_\-‐‑][{_MARKS}]*+")
_PARTICLES = frozenset(
    "about across along apart around aside away back by down forward in off on out over round "
    "through together up".split()
)
_MAX_GAP = 5
_PLAIN = str.maketrans("‘’ʼ", "'''", "\u00ad")


def find_word(word: str, text: str, bases: Bases | None) -> list[tuple[int, int]]:
    """Where the word occurs as it is spelled or, failing that, in an inflected form.

    Case is ignored, except that a word in capitals prefers capitals: `MS` is not `Ms`.
    """
    units = list(_UNIT.finditer(text))
    spelled = _UNIT.findall(word)
    folded = [_fold(unit) for unit in spelled]

    def search(wanted: Sequence[str], forms: Callable[[str], Container[str]]) -> list[tuple]:
        found = [forms(unit[0]) for unit in units]
        return [
            (units[start].start(), units[start + len(wanted) - 1].end())
            for start in range(len(units) - len(wanted) + 1 if wanted else 0)
            if wanted[0] in found[start]
            and all(unit in found[start + step] for step, unit in enumerate(wanted))
        ]

    return (
        (search(spelled, lambda unit: (unit,)) if word.isupper() else [])
        or search(folded, lambda unit: (_fold(unit),))
        or search(folded, lambda unit: _lemmas(_fold(unit), bases))
    )


def find_split(word: str, text: str, bases: Bases | None) -> list[tuple[tuple[int, int], ...]]:
    """Where a phrasal verb occurs with a few words between its verb and its particle."""
    verb, _, particle = " ".join(word.replace("_", " ").split()).partition(" ")
    if particle.lower() not in _PARTICLES:
        return []
    following = re.compile(rf"(?:\s+[^\s.,;:!?]+){{0,{_MAX_GAP}}}?\s+({particle})\b", re.IGNORECASE)
    matches = ((part, following.match(text, part[1])) for part in find_word(verb, text, bases))
    return [
        (part, match.span(1))
        for part, match in matches
        if match and text[part[1] : match.start(1)].strip()
    ]


def cuts_a_word(text: str, start: int, end: int) -> bool:
    units = _UNIT.finditer(text, text.rfind(" ", 0, start) + 1, end + 1)
    return any(unit.start() < edge < unit.end() for unit in units for edge in (start, end))


def _fold(unit: str) -> str:
    if unit.isascii():
        return unit.lower()
    return unicodedata.normalize("NFKC", unit.translate(_PLAIN)).lower()


def _lemmas(form: str, bases: Bases | None) -> set[str]:
    """A plain plural always counts, since users' own terms are in no dictionary."""
    return {form, *singulars(form), *(bases(form) if bases else ())}
