"""CoNLL-U with senses in the MISC column, as ELEXIS-WSD has them: `WSD=SENSE|MWE=MWE_1`."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ..contexts.labelled import Instance, LabelledText
from ..errors import DataError, place
from ..files.reading import LINE_END, read_text
from ..inventory.entries import citation_form
from ..inventory.pos import open_class

OPENING = re.compile(rb"(?m)^1\t([^\t\n]*\t){8}[^\t\n]*WSD=")
_NO_SENSE = "", "non-content-word", "sense-not-found"


class _Word(NamedTuple):
    line: int
    cells: list[str]
    misc: dict[str, str]
    span: tuple[int, int]


def read_conllu(path: Path) -> list[LabelledText]:
    """A text for each sentence. An instance's id is the sentence's, a full stop, and its word's."""
    lines = enumerate(LINE_END.split(read_text(path)), 1)
    blocks = (list(run) for filled, run in groupby(lines, lambda x: bool(x[1].strip())) if filled)
    return [_sentence(path, block, number) for number, block in enumerate(blocks, 1)]


def _sentence(path: Path, lines: list[tuple[int, str]], count: int) -> LabelledText:
    name, text, words, joined, span = str(count), "", [], 0, (0, 0)
    for number, line in lines:
        if line.startswith("#"):
            name = found[1] if (found := re.match(r"# *sent_id *= *(\S+)", line)) else name
            continue
        cells = line.rstrip().split("\t")
        if len(cells) != 10 or not re.fullmatch(r"\d{1,9}([-.]\d{1,9})?", cells[0]) or not cells[1]:
            raise DataError.at(path, number, "is not a word's ten columns. Mend or remove it.")
        misc = dict(item.partition("=")[::2] for item in cells[9].split("|"))
        first, _, last = cells[0].partition("-")
        # The words of a contraction such as "del" share its characters.
        if "." not in first and int(first) > joined:
            span, joined = (len(text), len(text) + len(cells[1])), int(last or 0)
            text += cells[1] + " " * (misc.get("SpaceAfter") != "No")
        if cells[0].isdecimal() and misc.get("WSD", "") not in _NO_SENSE:
            words.append(_Word(number, cells, misc, span))
    return LabelledText(name, text.rstrip(), tuple(_instances(path, name, words)))


def _instances(path: Path, sentence: str, words: list[_Word]) -> Iterator[Instance]:
    expressions: dict[object, list[_Word]] = {}
    for word in words:
        expressions.setdefault((word.misc.get("MWE", word.line), word.misc["WSD"]), []).append(word)
    for first, *rest in expressions.values():
        parts = [first.span]
        for start, end in (word.span for word in rest):
            parts.append((parts.pop()[0] if start <= parts[-1][1] + 1 else start, end))
        # The file has no lemma for a multiword, so the finder says which it is.
        lemma, pos = ("", "") if rest else (citation_form(first.cells[2]), first.cells[3])
        yield Instance(
            *(f"{sentence}.{first.cells[0]}", tuple(parts), (first.misc["WSD"],)),
            *(lemma.strip("_"), open_class(pos)),
            place=place(path, first.line),
        )
