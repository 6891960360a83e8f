"""The project's own small dictionaries, with sentences for each sense.

    # banco n
    = Asiento largo en el que caben varias personas.
    Dejó el periódico en el [banco] y se marchó.

`# ` opens a word, with its part of speech, and `= ` one of its senses.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.inventory.pos import open_class

_HEADING = re.compile(r"# (.+) ([nvar])")
_SENTENCE = re.compile(r"([^][]*)\[([^][]+)\]([^][]*)")


class Use(NamedTuple):
    text: str
    start: int
    end: int


class WrittenSense(NamedTuple):
    file: str
    """Its name without the ending."""
    word: str
    pos: str
    definition: str
    uses: list[Use]


def read_entries(folder: Path) -> list[WrittenSense]:
    return [sense for file in sorted(folder.glob("*.txt")) for sense in _senses(file)]


def _senses(file: Path) -> Iterator[WrittenSense]:
    heading = None
    uses: list[Use] | None = None
    for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):
        if not (line := line.strip()):
            continue
        if opened := _HEADING.fullmatch(line):
            heading, uses = opened, None
        elif heading and line.startswith("= "):
            uses = []
            yield WrittenSense(file.stem, heading[1], open_class(heading[2]), line[2:], uses)
        elif uses is not None and (marked := _SENTENCE.fullmatch(line)):
            before, word, after = marked.groups()
            uses.append(Use(before + word + after, len(before), len(before + word)))
        else:
            raise DataError.at(
                file,
                number,
                "is not `# word n`, `= definition` below that, or a sentence with one [word] "
                "below that. Mend or remove it.",
            )
