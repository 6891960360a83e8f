"""The lines of a text stream, and their cells, each within a size limit."""

import csv
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import IO

from ..errors import DataError
from .rows import Report

MAX_RECORD = 50_000_000
"""In characters, as the file spells them."""
_LINES_READ_AGAIN = 100


def lines_of(file: IO[str], name: str, report: Report) -> Iterator[str]:
    """The lines, with a blank one in place of any that is too long."""
    stretches = iter(partial(file.readline, MAX_RECORD), "")
    for number, line in enumerate(stretches, 1):
        if len(line) == MAX_RECORD:
            report(DataError.at(name, number, f"reaches {MAX_RECORD:,} characters. Split it."))
            while line and not line.endswith(("\n", "\r")):
                line = next(stretches, "")
            line = "\n"
        yield line


def cells_of(
    lines: Iterator[str], number: int, separator: str, padded: bool, width: int
) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's first line and its cells, or None if its quotes are wrong.

    A quote left open swallows the lines below it, so those are read again. While they are, a
    second open quote may swallow only a few, or the time could grow with the square of the lines.
    """
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        length = 0
        while length < MAX_RECORD and (line := again.popleft() if again else next(lines, "")):
            taken.append(line)
            length += len(line)
            yield line
            if again and len(taken) > _LINES_READ_AGAIN:
                return

    while True:
        taken.clear()
        # The limit is the whole process's, so it is raised only for the moment.
        limit = csv.field_size_limit(MAX_RECORD)
        try:
            reader = csv.reader(feed(), delimiter=separator, skipinitialspace=padded, strict=True)
            cells = next(reader, None)
        except csv.Error:
            cells = None
        finally:
            csv.field_size_limit(limit)
        if not taken:
            return
        is_tsv = separator == "\t"
        are_rows = is_tsv and taken[1:] and all(line.count("\t") == width - 1 for line in taken)
        if cells is None or are_rows:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            # In TSV as scripts write it, quotation marks are only text.
            cells = taken[0].rstrip("\r\n").split("\t") if is_tsv else None
        yield number, cells
        number += len(taken)
