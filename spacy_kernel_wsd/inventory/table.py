"""The inventory: words, their senses, and the synsets that senses share."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..arrays import Ragged, Strings, are_below, are_starts, require, starts_of
from .pos import PARTS_OF_SPEECH, parse_pos
from .sense import Sense

WORDNET = "WordNet 3.0"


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


class Entry(NamedTuple):
    """One sense of one word."""

    lemma: str
    pos: str
    key: str
    synset: int
    capitalised: bool = False


@dataclass(frozen=True, eq=False)
class Inventory:
    """Columns of words, senses and synsets. A word's senses are adjacent, commonest first."""

    name: str
    lemmas: Strings
    word_pos: np.ndarray
    word_starts: np.ndarray
    keys: Strings
    synsets: np.ndarray
    capitalised: np.ndarray
    synset_ids: Strings
    definitions: Strings
    synonyms: Strings
    examples: Strings
    supersenses: Strings
    hypernyms: Ragged
    related: Ragged

    def __post_init__(self) -> None:
        words, senses, synsets = len(self.word_pos), len(self.synsets), len(self.hypernyms)
        require(len(self.lemmas) == words, "a lemma for each word")
        require(are_below(self.word_pos, len(PARTS_OF_SPEECH)), "known parts of speech")
        require(are_starts(self.word_starts, words, senses), "each sense to belong to a word")
        require(np.diff(self.word_starts).all(), "a sense for each word")
        require(len(self.keys) == len(self.capitalised) == senses, "a key for each sense")
        texts = self.synset_ids, self.definitions, self.synonyms, self.examples, self.supersenses
        require(all(len(column) == synsets for column in (*texts, self.related)), "whole synsets")
        links = self.synsets, self.hypernyms.values, self.related.values
        require(all(are_below(column, synsets) for column in links), "links to known synsets")

    @classmethod
    def build(cls, name: str, entries: Iterable[Entry], synsets: Sequence[Synset]) -> "Inventory":
        """Compile a table. Each word's senses keep the order in which they are given."""
        senses = sorted(entries, key=lambda entry: (entry.lemma, entry.pos))
        words = [(word, len(list(run))) for word, run in groupby(senses, lambda entry: entry[:2])]
        return cls(
            name=name,
            lemmas=Strings.of(lemma for (lemma, _), _ in words),
            word_pos=np.array([PARTS_OF_SPEECH.index(pos) for (_, pos), _ in words], np.uint8),
            word_starts=starts_of([count for _, count in words]),
            keys=Strings.of(entry.key for entry in senses),
            synsets=np.array([entry.synset for entry in senses], np.int32),
            capitalised=np.array([entry.capitalised for entry in senses], bool),
            synset_ids=Strings.of(synset.id for synset in synsets),
            definitions=Strings.of(synset.definition for synset in synsets),
            synonyms=Strings.of("\n".join(synset.synonyms) for synset in synsets),
            examples=Strings.of("\n".join(synset.examples) for synset in synsets),
            supersenses=Strings.of(synset.supersense for synset in synsets),
            hypernyms=Ragged.of([synset.hypernyms for synset in synsets]),
            related=Ragged.of([synset.related for synset in synsets]),
        )

    def __len__(self) -> int:
        return len(self.synsets)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys)

    def __contains__(self, key: object) -> bool:
        return key in self.rows_by_key

    def __getitem__(self, key: str) -> Sense:
        """The sense with this key; where several words share a label, the first word's."""
        return Sense(self, self.rows_by_key[key])

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """A word's senses in one part of speech or in all, commonest first."""
        words = self.words(lemma, parse_pos(pos or ""))
        return [Sense(self, row) for word in words for row in self.sense_rows(word)]

    def words(self, lemma: str, pos: str = "") -> list[int]:
        """The rows of the words that fit. A part of speech of "" fits any, on either side."""
        lemma = citation_form(lemma)
        fitting = (pos, "") if pos else PARTS_OF_SPEECH
        rows = (self._rows_by_word.get((lemma, candidate)) for candidate in fitting)
        return [row for row in rows if row is not None]

    def sense_rows(self, word: int) -> range:
        return range(self.word_starts[word], self.word_starts[word + 1])

    @cached_property
    def sense_words(self) -> np.ndarray:
        """The word of each sense."""
        return np.arange(len(self.word_pos)).repeat(self.polysemy)

    @cached_property
    def polysemy(self) -> np.ndarray:
        """How many senses each word has."""
        return np.diff(self.word_starts)

    @cached_property
    def ambiguous(self) -> np.ndarray:
        """Whether each sense's word has others."""
        return self.polysemy[self.sense_words] > 1

    @cached_property
    def capitalised_share(self) -> np.ndarray:
        """The share of each word's senses that are written with a capital."""
        return np.bincount(self.sense_words, self.capitalised) / self.polysemy

    @cached_property
    def rows_by_key(self) -> dict[str, int]:
        return dict(zip(self.keys.items[::-1], range(len(self) - 1, -1, -1), strict=True))

    @cached_property
    def members(self) -> Ragged:
        """The senses of each synset."""
        sizes = np.bincount(self.synsets, minlength=len(self.hypernyms))
        return Ragged(starts_of(sizes), np.argsort(self.synsets, kind="stable"))

    @cached_property
    def _rows_by_word(self) -> dict[tuple[str, str], int]:
        pos = [PARTS_OF_SPEECH[code] for code in self.word_pos.tolist()]
        return {word: row for row, word in enumerate(zip(self.lemmas, pos, strict=True))}
