"""The figures of Giuliano, Gliozzo and Strapparava (2009), as F1 in per cent."""

_LANGUAGES = ("Catalan", "English", "Italian", "Spanish")
_LEXICAL_SAMPLES: dict[str, tuple[float | None, ...]] = {
    "most frequent sense": (66.3, 55.2, 18.0, 67.7),
    "agreement between annotators": (93.1, 67.3, 89.0, 85.3),
    "best system at Senseval-3": (85.2, 72.9, 53.1, 84.2),
    "K_BoW": (81.3, 63.7, 43.3, 78.2),
    "K_D": (85.2, 65.5, 44.5, 84.4),
    "K_Coll": (84.2, 68.5, 54.0, 83.6),
    "K_PoS": (79.6, 64.0, 44.4, 79.5),
    "K_wsd": (85.2, 69.7, 53.1, 84.2),
    "K'_wsd": (89.0, 73.3, 61.3, 88.2),
    "share": (46, 54, 51, 50),
    "bigrams and trigrams": (82.6, 67.3, 51.0, 81.9),
    "hard matching": (83.8, 67.7, 51.9, 82.9),
    "soft matching, WordNet": (None, 67.3, 51.3, None),
    "soft matching, domain proximity": (84.2, 68.5, 54.0, 83.6),
}
ALL_WORDS = {"first sense": 60.9, "K'_wsd, SemCor domains, random sense": 65.2}
WORDS_WITH_EXAMPLES = {"first sense": 65.7, "K'_wsd, SemCor domains": 70.0}


def published(row: str, language: str) -> float | None:
    return _LEXICAL_SAMPLES[row][_LANGUAGES.index(language)] if row in _LEXICAL_SAMPLES else None
