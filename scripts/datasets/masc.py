"""MASC with the Oxford (NOAD) senses of Yuan et al. (2016), mapped to WordNet 3.0."""

import zipfile
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path, PurePosixPath
from typing import Literal
from xml.etree import ElementTree

from scripts.datasets.sentences import Sentence
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.inventory.entries import citation_form
from spacy_kernel_wsd.inventory.keys import key_word

Part = Literal["train", "dev", "test"]


def read_masc(path: Path, known: Container[str], part: Part) -> Iterator[Sentence]:
    """A part of the archive. A tag that maps to no `known` key of its word is no target."""
    with zipfile.ZipFile(path) as archive:
        mapping = read_map(archive, known)
        genres = defaultdict(list)
        for name in map(PurePosixPath, sorted(archive.namelist())):
            if name.parts[1:2] == ("masc",) and name.suffix == ".xml":
                genres[name.parent].append(name)
        for names in genres.values():
            for index, name in enumerate(names):
                if part == ("test" if index % 6 == 1 else "dev" if index % 12 == 4 else "train"):
                    root = ElementTree.fromstring(archive.read(str(name)))
                    doc = f"{name.parent.name}/{name.stem}"
                    for number, words in enumerate(_sentences(root)):
                        yield _sentence(doc, number, words, mapping)


def reachable_keys(path: Path, known: Container[str]) -> dict[tuple[str, str], set[str]]:
    """By lemma and part of speech, the keys that a label can hold.

    The map is incomplete, so a label is no evidence against its word's other keys.
    """
    with zipfile.ZipFile(path) as archive:
        reachable = defaultdict(set)
        for keys in read_map(archive, known).values():
            for key in keys:
                reachable[key_word(key)].add(key)
    return dict(reachable)


def read_map(archive: zipfile.ZipFile, known: Container[str]) -> dict[str, list[str]]:
    (name,) = (name for name in archive.namelist() if name.endswith("/manual_map.txt"))
    rows = (line.split("\t") for line in archive.read(name).decode().splitlines())
    return {sense: [key for key in keys.split(",") if key in known] for sense, keys in rows}


def _sentences(root: ElementTree.Element) -> list[list[ElementTree.Element]]:
    words = list(root)
    # Each file starts with its own path, as tokens.
    path_end = next(place for place, word in enumerate(words) if "txt" in word.attrib["text"])
    sentences: list[list[ElementTree.Element]] = []
    for word in words[path_end + 1 :]:
        if not sentences or word.get("break_level") in ("SENTENCE_BREAK", "PARAGRAPH_BREAK"):
            sentences.append([])
        sentences[-1].append(word)
    return sentences


def _sentence(
    doc: str, number: int, words: list[ElementTree.Element], mapping: dict[str, list[str]]
) -> Sentence:
    text = ""
    targets: list[Instance] = []
    for word in words:
        text += " " if text and word.get("break_level") != "NO_BREAK" else ""
        start = len(text)
        text += '"' if word.attrib["text"] in ("``", "''") else word.attrib["text"]
        lemma = citation_form(word.get("lemma", ""))
        keys = [key for key in mapping.get(word.get("sense", ""), ()) if key_word(key)[0] == lemma]
        if keys:
            classes = [key_word(key)[1] for key in keys]
            pos = word.attrib["pos"] if word.get("pos") in classes else classes[0]
            senses = tuple(key for key in keys if key_word(key)[1] == pos)
            name = f"{doc}.{number}.{len(targets)}"
            targets.append(Instance(name, ((start, len(text)),), senses, lemma, pos))
    return Sentence(doc, number, text, tuple(targets))
