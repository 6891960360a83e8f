"""The inventory: words, their senses, and the synsets that senses share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from ..arrays import Ragged, Strings, are_below, are_starts, require, starts_of
from ..parts import Part, digest
from .describing import describe_sense
from .entries import Entry, Synset, citation_form
from .keys import canonical_key
from .known import WORDNET, remember
from .pos import PARTS_OF_SPEECH, parse_pos
from .sense import Sense
from .synset_index import find_synset, rows_by_id

_SENSES_REMEMBERED = 20_000
_LABEL_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]{2,}|[A-Z]{3,}")
OWN = "own"
"""The id of an inventory of a user's own labels."""


@dataclass(frozen=True, eq=False)
class Inventory(Part):
    """Columns of words, senses and synsets. A word's senses are adjacent, commonest first."""

    id: str
    version: str
    lang: str
    lemmas: Strings
    word_pos: np.ndarray
    word_starts: np.ndarray
    keys: Strings
    synsets: np.ndarray
    capitalised: np.ndarray
    added: np.ndarray
    frequencies: np.ndarray
    synset_ids: Strings
    definitions: Strings
    synonyms: Strings
    examples: Strings
    supersenses: Strings
    hypernyms: Ragged
    related: Ragged
    links: Strings
    ilis: np.ndarray

    def __post_init__(self) -> None:
        words, senses, synsets = len(self.word_pos), len(self.synsets), len(self.hypernyms)
        require(len(self.lemmas) == words, "a lemma for each word")
        require(are_below(self.word_pos, len(PARTS_OF_SPEECH)), "known parts of speech")
        require(are_starts(self.word_starts, words, senses), "each sense to belong to a word")
        require(np.diff(self.word_starts).all(), "a sense for each word")
        by_sense = self.keys, self.capitalised, self.added, self.frequencies
        require(all(len(column) == senses for column in by_sense), "whole senses")
        texts = self.synset_ids, self.definitions, self.synonyms, self.examples, self.supersenses
        columns = *texts, self.related, self.links, self.ilis
        require(all(len(column) == synsets for column in columns), "whole synsets")
        links = self.synsets, self.hypernyms.values, self.related.values
        require(all(are_below(column, synsets) for column in links), "links to known synsets")
        remember(self)

    @classmethod
    def build(
        cls,
        entries: Iterable[Entry],
        synsets: Sequence[Synset],
        lang: str,
        id: str = OWN,
        version: str = "",
        notice: str = "",
    ) -> "Inventory":
        """Compile a table. Each word's senses keep the order in which they are given.

        Without a version, it gets a digest of its content as one.
        """
        senses = sorted(entries, key=lambda entry: (entry.lemma, entry.pos))
        words = [(word, len(list(run))) for word, run in groupby(senses, lambda entry: entry[:2])]
        return cls(
            id=id,
            version=version or digest(repr((senses, synsets)).encode()),
            lang=lang,
            lemmas=Strings.of(lemma for (lemma, _), _ in words),
            word_pos=np.array([PARTS_OF_SPEECH.index(pos) for (_, pos), _ in words], np.uint8),
            word_starts=starts_of([count for _, count in words]),
            keys=Strings.of(entry.key for entry in senses),
            synsets=np.array([entry.synset for entry in senses], np.int32),
            capitalised=np.array([entry.capitalised for entry in senses], bool),
            added=np.array([entry.added for entry in senses], bool),
            frequencies=np.array([entry.frequency for entry in senses], np.float32),
            synset_ids=Strings.of(synset.id for synset in synsets),
            definitions=Strings.of(synset.definition for synset in synsets),
            synonyms=Strings.of("\n".join(synset.synonyms) for synset in synsets),
            examples=Strings.of("\n".join(synset.examples) for synset in synsets),
            supersenses=Strings.of(synset.supersense for synset in synsets),
            hypernyms=Ragged.of([synset.hypernyms for synset in synsets]),
            related=Ragged.of([synset.related for synset in synsets]),
            links=Strings.of(synset.link for synset in synsets),
            ilis=np.array([synset.ili for synset in synsets], np.int32),
            notice=notice,
        )

    @cached_property
    def name(self) -> str:
        return f"{self.id}:{self.version}"

    @cached_property
    def is_wordnet(self) -> bool:
        """Whether it is WordNet 3.0, with or without additions."""
        return self.name.partition("+")[0] == WORDNET

    def __len__(self) -> int:
        return len(self.synsets)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and canonical_key(key) in self.rows_by_key

    def __getitem__(self, key: str) -> Sense:
        """The sense with this key; where several words share a label, the first word's."""
        return self.sense(self.rows_by_key[key if key in self.rows_by_key else canonical_key(key)])

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """A word's senses in one part of speech or in all, commonest first."""
        words = self.words(lemma, parse_pos(pos or ""))
        return [self.sense(row) for word in words for row in self.sense_rows(word)]

    def synset(self, id: str) -> list[Sense]:
        """The senses of a synset, by any common spelling of its id, or by its ILI."""
        if (synset := self.synset_row(id)) < 0:
            raise KeyError(id)
        order = citation_form(self.synonyms[synset].replace("\n", ",")).split(",")
        senses = map(self.sense, self.members[synset].tolist())
        return sorted(senses, key=lambda sense: [*order, sense.lemma].index(sense.lemma))

    def sense(self, row: int) -> Sense:
        return self.shared_sense(row).copy()

    def shared_sense(self, row: int) -> Sense:
        """For a caller that neither changes its lists nor hands it out."""
        if (sense := self._described.get(row)) is None:
            if len(self._described) > _SENSES_REMEMBERED:
                self._described.clear()
            word, synset = self.sense_words.item(row), self.synsets.item(row)
            spelt = self.keys[row], self.lemmas[word], PARTS_OF_SPEECH[self.word_pos.item(word)]
            sense = describe_sense(self, *spelt, synset, self.added.item(row))
            self._described[row] = sense
        return sense

    def head(self, synset: int) -> Sense:
        """The sense of a synset's first word."""
        rows = self.members[synset].tolist()
        first = citation_form(self.synonyms[synset].partition("\n")[0])
        return self.sense(max(rows, key=lambda row: self.lemmas[self.sense_words[row]] == first))

    def ancestors(self, synset: int) -> set[int]:
        """A synset and all those above it."""
        found, level = set(), {synset}
        while level:
            found |= level
            level = {row for each in level for row in self.hypernyms[each].tolist()} - found
        return found

    def gloss(self, synset: int, synonyms: int | None = None, examples: bool = False) -> str:
        """The text that stands for a synset: "some, synonyms: definition; examples"."""
        words = ", ".join(self.synonyms[synset].replace("_", " ").splitlines()[:synonyms])
        texts = [self.definitions[synset], *self.examples[synset].splitlines() * examples]
        return ": ".join(filter(None, [words, "; ".join(texts)]))

    def label_words(self, key: str) -> str:
        """What a user's label such as "river_bank" says. A dictionary's keys say nothing."""
        return " ".join(_LABEL_WORD.findall(key)) if self.id == OWN else ""

    def sense_row(self, key: str, lemma: str, pos: str) -> int:
        """The row of one word's sense, since words may share a label; or -1."""
        rows = (row for word in self.words(lemma, pos) for row in self.sense_rows(word))
        return next((row for row in rows if self.keys[row] == key), -1)

    def synset_row(self, id: str) -> int:
        """The synset that has a sense key, an id, a link, an ILI or NLTK's name; or -1."""
        return find_synset(self, id)

    def words(self, lemma: str, pos: str = "") -> list[int]:
        """The rows of the words that fit. A part of speech of "" fits any, on either side."""
        lemma = citation_form(lemma)
        fitting = (pos, "") if pos else PARTS_OF_SPEECH
        rows = (self._rows_by_word.get((lemma, candidate)) for candidate in fitting)
        return [row for row in rows if row is not None]

    def sense_rows(self, word: int) -> range:
        return range(self.word_starts[word], self.word_starts[word + 1])

    def throughout(self, flags: np.ndarray) -> np.ndarray:
        """For each sense, whether all those of its word are flagged."""
        return np.logical_and.reduceat(flags, self.word_starts[:-1])[self.sense_words]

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
    def nones(self) -> np.ndarray:
        """Whether each sense only stands for the uses that a user labelled as none of theirs."""
        return self.added & (self.id == OWN)

    @cached_property
    def added_words(self) -> np.ndarray:
        """Whether each word has only added senses, which come after a word's others."""
        return self.added[self.word_starts[:-1]]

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
    def heads_found(self) -> np.ndarray:
        """Where `group_heads` keeps each sense's answer; -1 until it is asked."""
        return np.full(len(self), -1, np.int32)

    @cached_property
    def is_linked(self) -> bool:
        return any(self.links)

    @cached_property
    def _described(self) -> dict[int, Sense]:
        return {}

    @cached_property
    def synsets_by_id(self) -> dict[str | None, int]:
        return rows_by_id(self)

    @cached_property
    def _rows_by_word(self) -> dict[tuple[str, str], int]:
        pos = [PARTS_OF_SPEECH[code] for code in self.word_pos.tolist()]
        return {word: row for row, word in enumerate(zip(self.lemmas, pos, strict=True))}
