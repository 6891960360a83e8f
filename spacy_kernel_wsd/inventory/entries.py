"""What an inventory is built from."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple


def citation_form(word: str) -> str:
    """How an inventory spells a word: lower case, with underscores for spaces."""
    return "_".join(unicodedata.normalize("NFC", word).lower().split())


class Synset(NamedTuple):
    """A meaning. `hypernyms` and `related` are positions in the list of synsets."""

    definition: str = ""
    id: str = ""
    synonyms: Sequence[str] = ()
    examples: Sequence[str] = ()
    supersense: str = ""
    hypernyms: Sequence[int] = ()
    related: Sequence[int] = ()
    link: str = ""
    """The id of the same synset in WordNet 3.0, where it is not `id` itself."""
    ili: int = 0


class Entry(NamedTuple):
    """One sense of one word."""

    lemma: str
    pos: str
    key: str
    synset: int
    capitalised: bool = False
    added: bool = False
    """Whether the dictionary that the inventory extends lacks it."""
    frequency: float = 0
    """How often the dictionary says that it is used, against the other senses of its spelling."""
