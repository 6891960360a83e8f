"""WordNet's sense keys and synset ids."""

import re

import numpy as np

ADJECTIVE_MARKER = re.compile(r"\((?:a|p|ip)\)")
_KEY_TYPES = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
_KEY = re.compile(r"([^%\s]+)%([1-5])(:\d\d:\d\d:([^:]*):\d*)")
_SYNSET_ID = re.compile(
    r"(?:wn:|p?wn-?30[-:]|eng-30-|omw-en-)?"
    r"(?:(\d{1,8})[-._]?([nvasr])|([nvasr])[#:-]?(\d{8})|([1-4])(\d{8}))"
)
_ILI = re.compile(r"(?:ili:)?i(\d{1,9})")


def key_word(key: str) -> tuple[str, str]:
    """The lemma and part of speech that a sense key spells out."""
    lemma, _, rest = key.partition("%")
    return lemma, _KEY_TYPES.get(rest[:1], "")


def canonical_key(label: str) -> str:
    """A sense key as WordNet's index spells it. Any other label stays as it is."""
    if not (key := _KEY.fullmatch(label)):
        return label
    lemma, kind, rest, head = key.groups()
    # Only a satellite has a head word, though some corpora give it a plain adjective's type.
    return ADJECTIVE_MARKER.sub("", f"{lemma}%{'5' if head else kind}{rest}").lower()


def canonical_synset_id(text: str) -> str | None:
    """One spelling for an ILI or a synset id, with satellites as adjectives; None if neither."""
    text = text.strip().lower()
    if ili := _ILI.fullmatch(text):
        return f"i{int(ili[1])}"
    if not (found := _SYNSET_ID.fullmatch(text)):
        return None
    kind = found[2] or found[3] or "nvar"[int(found[5]) - 1]
    return f"{int(found[1] or found[4] or found[6]):08}-{kind.replace('s', 'a')}"


def wordnet_ilis() -> np.ndarray:
    """The interlingual index of WordNet 3.0's nouns, verbs, adjectives and adverbs, in file order.

    The index numbers those synsets from 1, taking adjectives, adverbs, verbs and then nouns.
    """
    adjectives, adverbs, verbs, nouns = np.split(np.arange(1, 117_660), [18_156, 21_777, 35_544])
    return np.concatenate([nouns, verbs, adjectives, adverbs], dtype=np.int32)
