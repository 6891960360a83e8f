"""What the New Oxford American Dictionary (NOAD) senses of Yuan et al. (2016) say of WordNet's."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from math import sqrt
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from scripts.datasets.masc import read_map
from spacy_kernel_wsd.contexts.labelled import LabelledText

_BEFORE = 12
"""The two copies of SemCor are cut into tokens differently. So a word is known by this many
letters before it."""
_NOT_LETTERS = re.compile("[^A-Za-z]")


class Oxford(NamedTuple):
    """By sense key. An Oxford sense's id is that of its entry, a full stop and a number."""

    mapped: dict[str, set[str]]
    """The senses that the map gives it."""
    tagged: dict[str, Counter]
    """The senses that the crowd gave to the words that have it in SemCor."""

    def same_sense(self, key: str, other: str) -> bool | None:
        """None where the map is silent."""
        mine, theirs = self.mapped.get(key), self.mapped.get(other)
        return bool(mine & theirs) if mine and theirs else None

    def homonyms(self, key: str, other: str) -> bool:
        """Whether the dictionary has them in separate entries, as it has unrelated words."""
        mine, theirs = self._entries(key), self._entries(other)
        return bool(mine and theirs) and not mine & theirs

    def agreement(self, key: str, other: str) -> float:
        """From -1 to 1, how alike the crowd tagged their uses; near 0 where those are few."""
        mine, theirs = self.tagged.get(key), self.tagged.get(other)
        if not (mine and theirs):
            return 0
        shared = sum(sqrt(count * theirs[sense]) for sense, count in mine.items())
        uses = min(mine.total(), theirs.total())
        return (2 * shared / sqrt(mine.total() * theirs.total()) - 1) * uses / (uses + 2)

    def _entries(self, key: str) -> set[str]:
        return {id.rpartition(".")[0] for id in self.mapped.get(key, ())}


def read_oxford(path: Path, known: Container[str], semcor: Iterable[LabelledText]) -> Oxford:
    oxford = Oxford(defaultdict(set), defaultdict(Counter))
    with zipfile.ZipFile(path) as archive:
        for sense, keys in read_map(archive, known).items():
            for key in keys:
                oxford.mapped[key].add(sense)
        files = {Path(name).stem: name for name in archive.namelist() if "/semcor/" in name}
        for text in semcor:
            if text.id in files:
                tags = _tags(ElementTree.fromstring(archive.read(files[text.id])))
                for each in text.instances:
                    start, end = each.parts[0]
                    place = _place(text.text[max(start - 60, 0) : start], text.text[start:end])
                    for key in each.senses if place in tags else ():
                        oxford.tagged[key][tags[place]] += 1
    return oxford


def _tags(words: ElementTree.Element) -> dict[tuple[str, str], str]:
    tags, before = {}, ""
    for word in words:
        if sense := word.get("sense"):
            tags[_place(before, word.attrib["text"])] = sense
        before = before[-60:] + word.attrib["text"]
    return tags


def _place(before: str, word: str) -> tuple[str, str]:
    return _NOT_LETTERS.sub("", before)[-_BEFORE:], word
