"""What every reader of a dictionary gives."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spacy.util import find_matching_language

from ..errors import DataError
from ..files.reading import STRAY_BYTE, SURROGATE
from ..inventory.table import Entry, Inventory, Synset, citation_form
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


def compile_inventory(dictionaries: Sequence[Dictionary], lang: str) -> Inventory:
    """A word has the senses of all the dictionaries. Of two with one key, the first counts."""
    entries: dict[tuple, Entry] = {}
    synsets: list[Synset] = []
    for each in dictionaries:
        start = len(synsets)
        for entry in sorted(each.entries, key=lambda entry: -entry.frequency):
            entries.setdefault(entry[:3], entry._replace(synset=start + entry.synset))
        for synset in each.synsets:
            if start:
                up, across = ([start + row for row in rows] for rows in synset[5:7])
                synset = synset._replace(hypernyms=up, related=across)
            synsets.append(synset)
    id = ",".join(dict.fromkeys(each.id for each in dictionaries))
    version = "" if dictionaries[1:] else dictionaries[0].version
    notices = [each.notice for each in dictionaries]
    if any(synset.link for synset in synsets):
        notices.append(wordnet().notice)
    notice = "\n\n".join(dict.fromkeys(filter(None, notices)))
    return Inventory.build(entries.values(), synsets, lang, id, version, notice)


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
