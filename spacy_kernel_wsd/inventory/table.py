"""The inventory: words, their senses, and the synsets that senses share."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..arrays import Ragged, Strings, are_below, are_starts, require, starts_of
from ..parts import Part, digest
from .keys import canonical_key, canonical_synset_id
from .known import WORDNET, find_inventory, remember
from .pos import PARTS_OF_SPEECH, open_class, parse_pos
from .sense import Sense

_SENSES_REMEMBERED = 20_000
_LABEL_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]{2,}|[A-Z]{3,}")
_NLTK_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")
OWN = "own"
"""The id of an inventory of a user's own labels."""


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
            sense = self.describe(*spelt, synset, self.added.item(row))
            self._described[row] = sense
        return sense

    def outlines(self, rows: np.ndarray) -> dict[int, tuple]:
        """What a Doc keeps of each sense: its lemma, part of speech, definition and any link."""
        words, synsets = self.sense_words[rows], self.synsets[rows]
        found: dict[int, tuple] = {}
        links, definitions = self.links.take(synsets), self.definitions.take(synsets)
        wordnet = any(links) and find_inventory(WORDNET)
        columns = rows.tolist(), self.lemmas.take(words), self.word_pos[words].tolist()
        for row, lemma, pos, link, text in zip(*columns, links, definitions, strict=True):
            # To describe each in full would be a third of another language's time on new text.
            if link[:1].isdigit() and PARTS_OF_SPEECH[pos] and wordnet:
                text = text or wordnet.definitions[wordnet.synset_row(link)]
                found[row] = lemma, PARTS_OF_SPEECH[pos], text, link
            elif not (link or self.is_wordnet):
                found[row] = lemma, PARTS_OF_SPEECH[pos] or None, text or None
            else:
                sense = self.shared_sense(row)
                found[row] = lemma, sense.pos, sense.definition, *[sense.synset_id] * sense.linked
        return found

    def describe(self, key: str, lemma: str, pos: str, synset: int, added: bool = False) -> Sense:
        """A word's sense in a synset. WordNet fills in what a linked dictionary does not say."""
        other, at, link = self, synset, self.links[synset]
        said = self._said(synset)
        if link and (wordnet := find_inventory(WORDNET)) and (row := wordnet.synset_row(link)) >= 0:
            other, at = wordnet, row
            said = [mine or theirs for mine, theirs in zip(said, other._said(at), strict=True)]
        definition, examples, synonyms, supersense, ili = said
        synset_id = other.synset_ids[at]
        spellings = synonyms.splitlines() if synonyms != lemma else ()
        # Quicker than a frozen class's __init__.
        sense = object.__new__(Sense)
        vars(sense).update(
            key=key,
            lemma=lemma,
            pos=pos or open_class(link[-1:]) or None,
            definition=definition or None,
            examples=examples.splitlines(),
            synonyms=[word for word in spellings if citation_form(word) != lemma],
            supersense=supersense or None,
            synset_id=synset_id or None,
            ili=f"i{ili}" if ili else None,
            linked=other.is_wordnet and synset_id[:1].isdigit(),
            inventory=self.name,
            added=added,
        )
        return sense

    def _said(self, row: int) -> list:
        texts = self.definitions[row], self.examples[row], self.synonyms[row], self.supersenses[row]
        return [*texts, self.ilis.item(row)]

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
        if self.is_wordnet and id in self._synsets_by_id:
            return self._synsets_by_id[id]
        if (canonical := canonical_synset_id(id)) in self._synsets_by_id:
            return self._synsets_by_id[canonical]
        if (row := self.rows_by_key.get(canonical_key(id))) is not None:
            return int(self.synsets[row])
        if id in self._synsets_by_id:
            return self._synsets_by_id[id]
        if self.is_wordnet:
            return self._named_synset(id)
        # The ids of WordNet that this inventory does not hold itself.
        wordnet = self._is_linked and find_inventory(WORDNET)
        if not wordnet or (row := wordnet.synset_row(id)) < 0:
            return -1
        return self._synsets_by_id.get(canonical_synset_id(wordnet.synset_ids[row]), -1)

    def _named_synset(self, name: str) -> int:
        """By NLTK's name for it, as in "dog.n.01"."""
        if not (parts := _NLTK_NAME.fullmatch(name.strip().lower())):
            return -1
        words, place = self.words(parts[1], open_class(parts[2])), int(parts[3]) - 1
        rows = [row for word in words for row in self.sense_rows(word) if not self.added[row]]
        synsets = self.synsets[rows].tolist()
        fitting = [each for each in synsets if self.synset_ids[each][-1] == parts[2]]
        found = set(synsets[place : place + 1]) & set(fitting)
        # Releases of NLTK number a satellite among all adjectives, or among satellites.
        found |= set(fitting[place : place + 1] if parts[2] == "s" else ())
        return found.pop() if len(found) == 1 else -1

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
    def _is_linked(self) -> bool:
        return any(self.links)

    @cached_property
    def _described(self) -> dict[int, Sense]:
        return {}

    @cached_property
    def _synsets_by_id(self) -> dict[str | None, int]:
        ilis = [f"i{ili}" if ili else "" for ili in self.ilis.tolist()]
        ids = (
            (row, id) for ids in (self.synset_ids, self.links, ilis) for row, id in enumerate(ids)
        )
        return {id[:-1] + "a" if id.endswith("-s") else id: row for row, id in ids if id}

    @cached_property
    def _rows_by_word(self) -> dict[tuple[str, str], int]:
        pos = [PARTS_OF_SPEECH[code] for code in self.word_pos.tolist()]
        return {word: row for row, word in enumerate(zip(self.lemmas, pos, strict=True))}
