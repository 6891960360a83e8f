"""Compile WordNet's database files (see its manual page wndb) to an inventory."""

import re
import zipfile
from collections import Counter
from pathlib import Path

from ..errors import DataError
from ..inventory.entries import Entry, Synset
from ..inventory.keys import ADJECTIVE_MARKER, key_word, wordnet_ilis
from ..inventory.known import WORDNET
from ..inventory.pos import open_class
from ..inventory.table import Inventory
from ..languages.english.morphology import Morphology

FILE_NAMES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
_HYPERNYM_POINTERS = {"@", "@i"}
# Pointers down the hierarchy or to a domain's members only mirror others, in their hundreds.
_MIRROR_POINTERS = {"~", "~i", "-c", "-r", "-u"}
# What a definition may itself quote, and then a quotation that is an example.
_QUOTATION = re.compile(
    r"""\([^()]*\) | (?:as\ in|the\ phrase|the\ expression)(?:\ e\.g\.)?:?\ "[^"]*"
    | ;\ "[^";]*"\ (?:is|means)\b | (?P<example>(?:\be\.g\.,?\ *)?")""",
    re.VERBOSE,
)
_NOTE = re.compile(r"""["'];? (\([^()"]*(?:\b(?:is|are|used|usage)\b)[^()"]*\));?$""")


def read_wordnet(path: Path, lang: str = "en") -> Inventory:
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
    # The licence at the top of a data file is indented, and its lines are numbered.
    notice = "\n".join(re.findall(r"(?m)^ +\d+ ?(.*?) *$", _text(path, "data.noun")[:9000]))
    release = re.search(r"(\w*WordNet) (\d+(?:\.\d+)*)", notice)
    id, version = (release[1].lower(), release[2]) if release else (path.stem, "")
    if f"{id}:{version}" == WORDNET:
        if lang == "en" and len(synsets) == len(ilis := wordnet_ilis().tolist()):
            synsets = [synset._replace(ili=ili) for synset, ili in zip(synsets, ilis, strict=True)]
        else:
            # A wordnet that was made from it keeps its notice.
            id, version = path.stem, ""
    return Inventory.build(entries, synsets, lang, id, version, notice)


def read_morphology(path: Path) -> Morphology:
    return Morphology.build(*read_inflections(path))


def read_inflections(path: Path) -> tuple[Counter, dict[str, dict[str, list[str]]]]:
    """Each lemma and part of speech's frequency, and the bases of irregular forms."""
    counts: Counter[tuple[str, str]] = Counter()
    for key, _, _, count in _sense_index(path):
        counts[key_word(key)] += int(count)
    exceptions = {
        pos: {form: bases for form, *bases in map(str.split, _lines(path, f"{name}.exc"))}
        for pos, name in FILE_NAMES.items()
    }
    return counts, exceptions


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
    definition, examples = split_gloss(gloss)
    return Synset(
        definition=definition,
        id=f"{offset}-{kind}",
        synonyms=[ADJECTIVE_MARKER.sub("", word) for word in fields[:words_end:2]],
        examples=examples,
        supersense=supersenses[int(lexname)],
        hypernyms=hypernyms,
        related=list(dict.fromkeys(related)),
    )


def split_gloss(gloss: str) -> tuple[str, list[str]]:
    """The definition, with any note on usage, and the examples, without their authors."""
    gloss = gloss.strip()
    end = next((each.start() for each in _QUOTATION.finditer(gloss) if each["example"]), len(gloss))
    if gloss[end : end + 1] == '"' and gloss[end - 1] not in " ;:,)" and ";" in gloss[:end]:
        # The first example has lost its opening mark.
        end = gloss.rindex(";", 0, end)
    definition, rest = gloss[:end].strip(";:, "), gloss[end:]
    if note := _NOTE.search(rest):
        definition += f" {note[1]}"
    return definition, [each for each in re.findall(r'"([^"]*)"', rest) if each.strip("; ")]


def _sense_index(path: Path) -> list[list[str]]:
    return [line.split() for line in _lines(path, "index.sense")]


def _lines(path: Path, name: str) -> list[str]:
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
