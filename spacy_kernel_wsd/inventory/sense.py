"""One sense, as `token._.sense_info` shows it."""

import threading
from dataclasses import asdict, dataclass, field
from typing import Any

from ..errors import DataError
from .known import WORDNET, find_inventory

# NLTK's reader seeks in files that all its callers share.
_NLTK = threading.Lock()


@dataclass(frozen=True, repr=False)
class Sense:
    """A plain value. Only its relations to other senses are looked up when they are asked for."""

    key: str
    lemma: str
    pos: str | None
    definition: str | None
    examples: list[str] = field(default_factory=list, compare=False)
    synonyms: list[str] = field(default_factory=list, compare=False)
    """The other words of the synset."""
    supersense: str | None = field(default=None, compare=False)
    synset_id: str | None = field(default=None, compare=False)
    """WordNet 3.0's where it is linked to that, and else its own dictionary's."""
    ili: str | None = field(default=None, compare=False)
    linked: bool = field(default=False, compare=False)
    """Whether `synset_id` is WordNet 3.0's."""
    inventory: str = field(default="", compare=False)

    @property
    def hypernyms(self) -> list["Sense"]:
        """The meanings directly above this one, each as the sense of its synset's first word."""
        hierarchies = self._places()
        above = ([table.head(row) for row in table.hypernyms[at]] for table, at in hierarchies)
        return next(filter(None, above), [])

    def is_a(self, other: "Sense | str") -> bool:
        """Whether `other` (a sense, a key or a synset id) is this meaning or one above it."""
        if isinstance(other, Sense):
            wanted = other._places()
        else:
            tables = (table for table, _ in self._places())
            wanted = [(table, at) for table in tables if (at := table.synset_row(str(other))) >= 0]
            if not wanted and self.synset_id:
                raise DataError(
                    f"{other!r} is not a sense key or a synset id of {self.inventory}. "
                    "Choose a sense from wsd.inventory.senses(word)."
                )
        return other in (self, self.key) or any(
            mine is table and at in table.ancestors(own)
            for mine, own in self._places()
            for table, at in wanted
        )

    def copy(self) -> "Sense":
        """With lists of its own."""
        # Quicker than a frozen class's __init__.
        sense = object.__new__(Sense)
        vars(sense).update(vars(self), examples=self.examples[:], synonyms=self.synonyms[:])
        return sense

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_nltk(self) -> Any:
        """NLTK's `Synset`. This alone needs NLTK's copy of WordNet."""
        if not (self.linked and self.synset_id):
            raise DataError(f"{self.key!r} is not in WordNet 3.0, so NLTK has no synset for it.")
        offset, pos = self.synset_id.split("-")
        with _NLTK:
            from nltk.corpus import wordnet

            try:
                return wordnet.synset_from_pos_and_offset(pos, int(offset))
            except LookupError:
                raise DataError(
                    "to_nltk() needs NLTK's WordNet. Run: python -m nltk.downloader wordnet"
                ) from None

    def __repr__(self) -> str:
        return f"Sense({self.key!r})"

    def _places(self) -> list[tuple[Any, int]]:
        """Its synset in its own inventory, if that can be found, and in WordNet, if linked."""
        own, places = find_inventory(self.inventory), []
        if own and (row := own.sense_row(self.key, self.lemma, self.pos or "")) >= 0:
            places.append((own, int(own.synsets[row])))
        if self.linked and (wordnet := find_inventory(WORDNET)) is not own:
            places.append((wordnet, wordnet.synset_row(self.synset_id)))
        return places
