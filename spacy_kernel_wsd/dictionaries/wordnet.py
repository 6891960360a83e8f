"""Compile WordNet's database files (see its manual page wndb) to an inventory."""

import re
import zipfile
from collections import Counter
from pathlib import Path

from ..errors import DataError
from ..inventory.keys import ADJECTIVE_MARKER, key_word
from ..inventory.pos import open_class
from ..inventory.table import Entry, Inventory, Synset

FILE_NAMES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_HYPERNYM_POINTERS = {"@", "@i"}
# Pointers down the hierarchy or to a domain's members only mirror others, in their hundreds.
_MIRROR_POINTERS = {"~", "~i", "-c", "-r", "-u"}
_QUOTED = re.compile(r'"([^"]*)"')


def read_wordnet(path: Path) -> Inventory:
    """Read a WordNet folder, or NLTK's zip of one."""
    supersenses = [line.split()[1] for line in _lines(path, "lexnames")]
    records = {
        (pos, line[:8]): line
        for pos, name in FILE_NAMES.items()
        for line in _lines(path, f"data.{name}")
    }
    rows = {address: row for row, address in enumerate(records)}
    synsets = [_parse_synset(line, rows, supersenses) for line in records.values()]
    entries = []
    for key, offset, _, _ in sorted(_sense_index(path), key=lambda fields: int(fields[2])):
        lemma, pos = key_word(key)
        row = rows[pos, offset]
        entries.append(Entry(lemma, pos, key, row, lemma not in synsets[row].synonyms))
    release = re.search(r"WordNet [\d.]+", _text(path, "data.noun")[:2000])
    return Inventory.build(release[0] if release else path.stem, entries, synsets)


def read_exceptions(path: Path) -> dict[str, dict[str, list[str]]]:
    """The bases of irregular forms, by part of speech."""
    return {
        pos: {form: bases for form, *bases in map(str.split, _lines(path, f"{name}.exc"))}
        for pos, name in FILE_NAMES.items()
    }


def read_word_counts(path: Path) -> Counter[tuple[str, str]]:
    """How often WordNet's makers saw each lemma and part of speech, zeros included."""
    counts: Counter[tuple[str, str]] = Counter()
    for key, _, _, count in _sense_index(path):
        counts[key_word(key)] += int(count)
    return counts


def _parse_synset(line: str, rows: dict[tuple[str, str], int], supersenses: list[str]) -> Synset:
    record, _, gloss = line.partition("|")
    offset, lexname, kind, word_count, *fields = record.split()
    words_end = 2 * int(word_count, 16)
    hypernyms, related = [], []
    for start in range(words_end + 1, words_end + 1 + 4 * int(fields[words_end]), 4):
        pointer, target, target_kind = fields[start : start + 3]
        row = rows[open_class(target_kind), target]
        if pointer in _HYPERNYM_POINTERS:
            hypernyms.append(row)
        elif pointer not in _MIRROR_POINTERS:
            related.append(row)
    return Synset(
        definition=_QUOTED.sub("", gloss).strip().strip("; "),
        id=f"{offset}-{kind}",
        synonyms=[ADJECTIVE_MARKER.sub("", word) for word in fields[:words_end:2]],
        examples=_QUOTED.findall(gloss),
        supersense=supersenses[int(lexname)],
        hypernyms=hypernyms,
        related=list(dict.fromkeys(related)),
    )


def _sense_index(path: Path) -> list[list[str]]:
    return [line.split() for line in _lines(path, "index.sense")]


def _lines(path: Path, name: str) -> list[str]:
    # The licence at the top of a data file is indented.
    return [line for line in _text(path, name).splitlines() if line and line[0] != " "]


def _text(path: Path, name: str) -> str:
    try:
        folder = path if path.is_dir() else zipfile.Path(path, "wordnet/")
        return (folder / name).read_text(encoding="utf8")
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise DataError(
            f"{path} is not a copy of WordNet: cannot read {name} ({error}). "
            "Get one with: spacy project run fetch"
        ) from None
