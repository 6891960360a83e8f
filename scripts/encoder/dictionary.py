"""A dictionary as the encoder sees it: meanings to read, and the senses that point to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from scripts.datasets.added_senses import AddedSense
from scripts.encoder.pieces import Marked
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.inventory.entries import citation_form
from spacy_kernel_wsd.inventory.keys import key_word
from spacy_kernel_wsd.inventory.table import Inventory

_SYNONYMS = 3
_HYPERNYMS = 3
_RELATED = 2
_KEY_TYPES = {"NOUN": 1, "VERB": 2, "ADJ": 3, "ADV": 4}


@dataclass
class Meaning:
    id: str
    words: list[str]
    definition: str
    supersense: str = ""
    hypernyms: list[int] = field(default_factory=list)
    related: list[int] = field(default_factory=list)

    def text(self, word: str = "", definition: str = "") -> Marked:
        """What the definition side reads: one word if it is given, or else the first synonyms."""
        head = (word or ", ".join(self.words[:_SYNONYMS])).replace("_", " ")
        return Marked(f"{head}: {definition or self.definition}", [((0, len(head)),)])


class Listing(NamedTuple):
    """One sense of one word."""

    key: str
    lemma: str
    pos: str
    meaning: int
    capitalised: bool = False
    added: bool = False
    word: str = ""
    definition: str = ""
    """Outside WordNet: the word, and its own definition if it has one."""

    @classmethod
    def of(cls, lemma: str, pos: str, meaning: int, word: str, definition: str) -> "Listing":
        """One that WordNet lacks, with a key of the same shape."""
        key = f"{lemma}%{_KEY_TYPES[pos]}:{meaning}"
        return cls(key, lemma, pos, meaning, word=word, definition=definition)

    def target(self, start: int, end: int) -> Instance:
        return Instance("", ((start, end),), (self.key,), self.lemma, self.pos)


@dataclass(eq=False)
class Dictionary:
    meanings: list[Meaning]
    senses: dict[str, Listing]

    @classmethod
    def of(cls, wordnet: Inventory, added: Sequence[AddedSense]) -> "Dictionary":
        meanings = [
            Meaning(
                id,
                wordnet.synonyms[row].splitlines(),
                wordnet.definitions[row],
                wordnet.supersenses[row],
                wordnet.hypernyms[row].tolist(),
                wordnet.related[row].tolist(),
            )
            for row, id in enumerate(wordnet.synset_ids)
        ]
        columns = zip(wordnet, wordnet.synsets.tolist(), wordnet.capitalised.tolist(), strict=True)
        senses = {key: Listing(key, *key_word(key), row, capital) for key, row, capital in columns}
        rows, old = {meaning.id: row for row, meaning in enumerate(meanings)}, len(meanings)
        for sense in added:
            row = rows.setdefault(sense.synset, len(meanings))
            if row == len(meanings):
                meanings.append(Meaning(sense.synset, [], sense.definition, sense.supersense))
            if row >= old:
                meanings[row].words.append(sense.word)
            capital = sense.word != sense.word.lower()
            senses[sense.key] = Listing(sense.key, sense.lemma, sense.pos, row, capital, True)
        for sense in added:
            if sense.hypernym and rows[sense.synset] >= old:
                meanings[rows[sense.synset]].hypernyms = [senses[sense.hypernym].meaning]
        return cls(meanings, senses)

    def copy(self) -> "Dictionary":
        return Dictionary([*self.meanings], {**self.senses})

    def listings(self, lemmas: Iterable[str], pos: str = "") -> list[Listing]:
        found = (sense for lemma in lemmas for sense in self._by_lemma.get(lemma, ()))
        return [sense for sense in found if pos in ("", sense.pos)]

    def text(self, sense: Listing, alone: bool) -> Marked:
        """What the definition side reads for a sense, `alone` or with its synonyms."""
        meaning = self.meanings[sense.meaning]
        if sense.word or not alone:
            return meaning.text(sense.word, sense.definition)
        spellings = (word for word in meaning.words if citation_form(word) == sense.lemma)
        return meaning.text(next(spellings, sense.lemma))

    def relatives(self, row: int) -> list[str]:
        """The names of the learnt vectors that are added to a meaning's definition."""
        line = [row]
        for _ in range(_HYPERNYMS):
            line += self.meanings[line[-1]].hypernyms[:1]
        line += self.meanings[row].related[:_RELATED]
        ids = [self.meanings[each].id for each in dict.fromkeys(line)]
        return [*ids, self.meanings[row].supersense]

    @cached_property
    def _by_lemma(self) -> dict[str, list[Listing]]:
        by_lemma = defaultdict(list)
        for sense in self.senses.values():
            by_lemma[sense.lemma].append(sense)
        return by_lemma
