"""One sense, as `token._.sense_info` shows it."""

import re
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ..errors import ConfigError, DataError
from .groups import group_heads
from .known import WORDNET, find_inventory, ready_wordnet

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
    added: bool = field(default=False, compare=False)
    """Whether it is one of the senses that were added to WordNet 3.0."""

    @property
    def wikidata(self) -> str | None:
        """Its item, where its dictionary gives one. WordNet does not."""
        return self.synset_id if re.fullmatch(r"Q\d+", self.synset_id or "") else None

    @property
    def group(self) -> "Sense":
        """The first of its word's senses that are one meaning with it, which may be itself."""
        own, row = self._row()
        return self if row < 0 else own.sense(group_heads(own, np.array([row]))[0])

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

    def to_wn(self, lexicon: Any) -> Any:
        """Its `Synset` in a lexicon of the `wn` package, or None if that lacks it.

        `lexicon` is a specifier such as "oewn:2024", a `wn.Lexicon` or a `wn.Wordnet`.
        """
        try:
            import wn
        except ImportError:
            raise ConfigError("to_wn() needs the extra `wn`. Run: pip install wn") from None
        if not isinstance(lexicon, wn.Wordnet):
            name = lexicon.specifier() if isinstance(lexicon, wn.Lexicon) else lexicon
            if not name or not wn.lexicons(lexicon=name):
                cure = f"Check its name, or run: python -m wn download {name}"
                raise DataError(f"wn has no lexicon {name!r}. {cure}")
            lexicon = wn.Wordnet(name)
        if self.ili:
            return next(iter(lexicon.synsets(ili=self.ili)), None)
        with suppress(wn.Error):
            return lexicon.synset(self.synset_id) if self.synset_id else None
        return None

    def translations(self, lang: str) -> list[str]:
        """The words of its synset in the wordnet of a language that has a ready model."""
        wordnet = ready_wordnet(lang)
        id = self.synset_id if self.linked or self.added else self.ili
        if not id or (synset := wordnet.synset_row(id)) < 0:
            return []
        return wordnet.synonyms[synset].replace("_", " ").splitlines()

    def __repr__(self) -> str:
        return f"Sense({self.key!r})"

    def _row(self) -> tuple[Any, int]:
        """Its own inventory and its row there, or -1 if that cannot be found."""
        own = find_inventory(self.inventory)
        return own, own.sense_row(self.key, self.lemma, self.pos or "") if own else -1

    def _places(self) -> list[tuple[Any, int]]:
        """Its synset in its own inventory, if that can be found, and in WordNet, if linked."""
        own, row = self._row()
        places = [(own, int(own.synsets[row]))] if row >= 0 else []
        if self.linked and (wordnet := find_inventory(WORDNET)) is not own:
            places.append((wordnet, wordnet.synset_row(self.synset_id)))
        return places
