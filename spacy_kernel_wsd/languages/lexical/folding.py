"""The differences in spelling that a language's dictionaries and texts do not agree on."""

from ...contexts.spellings import plain


def _without(*ranges: tuple[int, int]) -> dict[int, None]:
    return dict.fromkeys(code for first, last in ranges for code in range(first, last + 1))


_STRESS = _without((0x300, 0x301))
_ARABIC_VOWELS = _without((0x640, 0x640), (0x64B, 0x652), (0x670, 0x670))
_HEBREW_POINTS = _without((0x591, 0x5BD), (0x5BF, 0x5BF), (0x5C1, 0x5C2), (0x5C4, 0x5C7))
_DOTTED = "tr", "az"
_FOLDS: dict[str, dict] = {
    "ru": _STRESS | str.maketrans("ё", "е"),
    **dict.fromkeys(("uk", "bg", "sr", "mk"), _STRESS),
    **dict.fromkeys(("ar", "fa", "ur"), _ARABIC_VOWELS),
    "he": _HEBREW_POINTS,
    "ro": str.maketrans("şţ", "șț"),
    # Python leaves a second dot on the small letter of "İ".
    **dict.fromkeys(_DOTTED, _without((0x307, 0x307))),
}


def folded(text: str, code: str) -> str:
    """`plain`, and without stress marks, vowel points and the like."""
    text = plain(text.replace("I", "ı") if code in _DOTTED else text)
    return text.translate(_FOLDS[code]) if code in _FOLDS else text


def respellings(code: str) -> str:
    """An inventory has made "i" of a headword's capital I, and foreign words have one for "i"."""
    return "^i>^ı" * (code in _DOTTED)
