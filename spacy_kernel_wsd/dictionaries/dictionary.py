"""What every reader of a dictionary gives."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from spacy.util import find_matching_language

from ..errors import DataError
from ..files.reading import STRAY_BYTE, SURROGATE
from ..inventory.entries import Entry, Synset, citation_form
from ..inventory.table import Inventory
from ..model.opening import wordnet

log = logging.getLogger(__name__)


@dataclass
class Dictionary:
    id: str
    version: str = ""
    notice: str = ""
    entries: list[Entry] = field(default_factory=list)
    synsets: list[Synset] = field(default_factory=list)
    forms: list[tuple[str, str, str]] = field(default_factory=list)
    """Further spellings, each with its lemma and part of speech."""

    def add(self, word: str, pos: str, key: str, synset: int, frequency: float = 0) -> None:
        if not (lemma := citation_form(word)):
            raise DataError("a word is blank. Fill it in, or delete it.")
        self.entries.append(Entry(lemma, pos, key, synset, word != word.lower(), False, frequency))

    def inventory(self, lang: str) -> Inventory:
        notices = [self.notice, wordnet().notice if any(x.link for x in self.synsets) else ""]
        notice = "\n\n".join(filter(None, notices))
        return Inventory.build(self.entries, self.synsets, lang, self.id, self.version, notice)


def join(dictionaries: Sequence[Dictionary]) -> Dictionary:
    """A word has the senses of all the dictionaries, commonest first. Of two with one key, the
    first counts. Synsets with one link are one, and a sense that several list adds up its counts.
    """
    entries: dict[tuple, Entry] = {}
    synsets: list[Synset] = []
    for each in dictionaries:
        linked = {synset.link: row for row, synset in enumerate(synsets) if synset.link}
        earlier = {(*entry[:2], entry.synset): key for key, entry in entries.items()}
        fresh = count(len(synsets))
        rows = [linked[x.link] if x.link in linked else next(fresh) for x in each.synsets]
        for row, synset in zip(rows, each.synsets, strict=True):
            if row < len(synsets):
                synsets[row] = _merged(synsets[row], synset)
            else:
                up, across = ([rows[other] for other in links] for links in synset[5:7])
                synsets.append(synset._replace(hypernyms=up, related=across))
        for entry in sorted(each.entries, key=lambda entry: -entry.frequency):
            if key := earlier.get((*entry[:2], rows[entry.synset])):
                entries[key] = entries[key]._replace(
                    frequency=entries[key].frequency + entry.frequency,
                    capitalised=entries[key].capitalised and entry.capitalised,
                )
            else:
                entries.setdefault(entry[:3], entry._replace(synset=rows[entry.synset]))
    return Dictionary(
        ",".join(dict.fromkeys(each.id for each in dictionaries)),
        "" if dictionaries[1:] else dictionaries[0].version,
        "\n\n".join(dict.fromkeys(each.notice for each in dictionaries if each.notice)),
        list(entries.values()),
        synsets,
        [form for each in dictionaries for form in each.forms],
    )


def _merged(first: Synset, second: Synset) -> Synset:
    """The words that both have come first."""
    words = distinct_spellings([*first.synonyms, *second.synonyms])
    shared = {*map(citation_form, first.synonyms)} & {*map(citation_form, second.synonyms)}
    return first._replace(
        definition=first.definition or second.definition,
        synonyms=sorted(words, key=lambda word: citation_form(word) not in shared),
        examples=list(dict.fromkeys([*first.examples, *second.examples])),
    )


def distinct_spellings(words: Sequence[str]) -> list[str]:
    """Of "Casa" and "casa", the one without a capital."""
    spellings: dict[str, str] = {}
    for word in words:
        if word.islower() or citation_form(word) not in spellings:
            spellings[citation_form(word)] = word
    return list(spellings.values())


def link_to_wordnet(synset: Synset, id: str) -> Synset:
    """With the id and ILI of WordNet 3.0's synset of that id or ILI, if there is one."""
    english = wordnet()
    if not id or (row := english.synset_row(id)) < 0:
        return synset
    return synset._replace(link=english.synset_ids[row], ili=int(english.ilis[row]))


def count_dangling(source: object, targets: Sequence[str]) -> None:
    if targets:
        log.warning("%s: links that lead nowhere: %d, as to %r.", source, len(targets), targets[0])


def is_language(code: str, lang: str) -> bool:
    """Whether a dictionary's code may stand for a spaCy language. An unknown one is no English."""
    return lang in ("xx", found := _spacy_code(code)) or len(found) > 2 and lang != "en"


def _spacy_code(code: str) -> str:
    return find_matching_language(code := code.partition("-")[0].lower()) or code


def wrong_language(source: object, codes: Iterable[str], lang: str) -> DataError:
    found = sorted(set(map(_spacy_code, codes)))
    cure = f"Choose its language with --lang: {', '.join(found[:10])}."
    return DataError(f"{source}: has no senses in {lang!r}. {cure if found else 'Get it again.'}")


def one_line(text: str) -> str:
    if SURROGATE.search(text):
        raise DataError(STRAY_BYTE)
    return " ".join(text.replace("\0", " ").split())
