"""WordNet's sense keys and synset ids."""

import re

ADJECTIVE_MARKER = re.compile(r"\((?:a|p|ip)\)")
_KEY_TYPES = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}


def key_word(key: str) -> tuple[str, str]:
    """The lemma and part of speech that a sense key spells out."""
    lemma, _, rest = key.partition("%")
    return lemma, _KEY_TYPES.get(rest[:1], "")
