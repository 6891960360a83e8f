"""One sense, as `token._.sense_info` shows it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import DataError
from .pos import PARTS_OF_SPEECH

if TYPE_CHECKING:
    from .table import Inventory


@dataclass(frozen=True, eq=False, repr=False)
class Sense:
    """A view of one row of an inventory."""

    inventory: "Inventory"
    row: int

    @property
    def key(self) -> str:
        return self.inventory.keys[self.row]

    @property
    def lemma(self) -> str:
        return self.inventory.lemmas[self.inventory.sense_words[self.row]]

    @property
    def pos(self) -> str | None:
        code = self.inventory.word_pos[self.inventory.sense_words[self.row]]
        return PARTS_OF_SPEECH[code] or None

    @property
    def definition(self) -> str | None:
        return self.inventory.definitions[self._synset] or None

    @property
    def examples(self) -> list[str]:
        return self.inventory.examples[self._synset].splitlines()

    @property
    def synonyms(self) -> list[str]:
        """The other words of the synset."""
        return [word for word in self._spellings if word.lower() != self.lemma]

    @property
    def supersense(self) -> str | None:
        return self.inventory.supersenses[self._synset] or None

    @property
    def synset_id(self) -> str | None:
        return self.inventory.synset_ids[self._synset] or None

    @property
    def hypernyms(self) -> list["Sense"]:
        """The meanings directly above this one, each as the sense of its synset's first word."""
        return [self._head_of(synset) for synset in self.inventory.hypernyms[self._synset]]

    def is_a(self, other: "Sense | str") -> bool:
        """Whether `other` (a sense, a key or a synset id) is this meaning or one above it."""
        wanted = other if isinstance(other, str) else other.synset_id or other.key
        table = self.inventory
        is_id = wanted[:8].isdecimal()
        if isinstance(other, str) and self.synset_id and not is_id and other not in table:
            raise DataError(
                f"{other!r} is not a sense key or a synset id. "
                "Choose a sense from wsd.inventory.senses(word)."
            )
        seen, pending = set(), [self._synset]
        while pending:
            synset = pending.pop()
            if synset in seen:
                continue
            seen.add(synset)
            keys = (table.keys[row] for row in table.members[synset])
            if wanted == table.synset_ids[synset] or wanted in keys:
                return True
            pending += table.hypernyms[synset].tolist()
        return False

    def to_nltk(self) -> Any:
        """NLTK's `Synset`. This alone needs NLTK's copy of WordNet."""
        if self.synset_id is None:
            raise DataError(f"{self.key!r} is not a WordNet sense, so NLTK has no synset for it.")
        from nltk.corpus import wordnet

        offset, pos = self.synset_id.split("-")
        try:
            return wordnet.synset_from_pos_and_offset(pos, int(offset))
        except LookupError:
            raise DataError(
                "to_nltk() needs NLTK's WordNet. Run: python -m nltk.downloader wordnet"
            ) from None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sense) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        return f"Sense({self.key!r})"

    @property
    def _identity(self) -> tuple[str | None, ...]:
        return self.key, self.lemma, self.pos, self.definition

    @property
    def _synset(self) -> int:
        return int(self.inventory.synsets[self.row])

    @property
    def _spellings(self) -> list[str]:
        return self.inventory.synonyms[self._synset].splitlines()

    def _head_of(self, synset: int) -> "Sense":
        members = [Sense(self.inventory, int(row)) for row in self.inventory.members[synset]]
        first = members[0]._spellings[0].lower()
        return next(sense for sense in members if sense.lemma == first)
