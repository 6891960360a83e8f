"""The project's own labelled sentences, one to a line.

    // A comment.
    # log_in%2:32:00::
    It keeps [logging] me [+in] as my [sister|sister%1:18:00::].

A `# ` line labels the targets below it that have no label of their own. A label is sense keys
split by spaces, any of which is right, or `name`, or `none`.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from scripts.datasets.sentences import NAME, NONE, Sentence
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.errors import DataError, place
from spacy_kernel_wsd.inventory.keys import key_word

_TARGET = re.compile(r"\[(\+?)([^][|]+)(?:\|([^][]+))?\]")


def read_written(path: Path, known: Container[str]) -> Iterator[Sentence]:
    """A file, or a folder's *.txt. Each line is a document.

    A target has the lemma and part of speech of its first key, so `name` and `none` have neither.
    """
    for file in sorted(path.glob("*.txt")) if path.is_dir() else [path]:
        heading = ""
        for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):
            line = line.strip()
            if line.startswith("# "):
                heading = line[2:].partition("//")[0]
            elif line and not line.startswith("//"):
                yield _sentence(line, heading, known, file, number)


def _sentence(line: str, heading: str, known: Container[str], file: Path, number: int) -> Sentence:
    doc, text, end = f"{file.stem}.{number}", "", 0
    targets: list[Instance] = []
    for match in _TARGET.finditer(line):
        continues, words, label = match.groups()
        text += line[end : match.start()] + words
        part, end = (len(text) - len(words), len(text)), match.end()
        if continues:
            if not targets:
                raise DataError.at(file, number, f"{match[0]} continues nothing. Remove its +.")
            # Another target may lie in the gap: "[put] the [fire] [+out]".
            owners = [each for each in targets if words.lower().split()[0] in each.lemma.split("_")]
            owner = (owners or targets)[-1]
            targets[targets.index(owner)] = replace(owner, parts=(*owner.parts, part))
            continue
        labels = tuple((label or heading).split())
        keys = [each for each in labels if each not in (NAME, NONE)]
        if not labels:
            raise DataError.at(file, number, f"{match[0]} has no label. Put `# KEY` above it.")
        if unknown := [key for key in keys if key not in known]:
            raise DataError.at(file, number, f"{unknown[0]} is no sense. Correct it, or add it.")
        lemma, pos = key_word(keys[0]) if keys else ("", "")
        name = f"{doc}.{len(targets)}"
        targets.append(Instance(name, (part,), labels, lemma, pos, place=place(file, number)))
    text += line[end:]
    if "[" in text or "]" in text:
        raise DataError.at(file, number, "a square bracket marks no target. Close or remove it.")
    return Sentence(doc, 0, text, tuple(targets))
