"""What every reader of labelled data returns."""

from dataclasses import dataclass

from ..inventory.keys import canonical_key

NO_WORD = "-"
"""In place of a dictionary's sense: this only looks like one of its words, as a name may."""
NONES = frozenset({"none", "none of these", NO_WORD})
"""A user's labels for a use that has none of the senses, in lower case."""


@dataclass(frozen=True)
class Instance:
    """One occurrence of a word, and its right senses where they are known."""

    id: str
    parts: tuple[tuple[int, int], ...]
    """Character ranges in text order; more than one for a split multiword."""
    senses: tuple[str, ...] = ()
    lemma: str = ""
    """In citation form, or "" where the file does not say."""
    pos: str = ""
    item: str = ""
    """The lexical item, for a Senseval lexical sample."""
    place: str = ""
    """The file and line, for messages."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "senses", tuple(map(canonical_key, self.senses)))


@dataclass(frozen=True)
class LabelledText:
    id: str
    text: str
    instances: tuple[Instance, ...]
    complete: bool = False
    """Whether every word that has a sense is an instance, so that the rest have none."""
