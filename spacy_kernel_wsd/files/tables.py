"""Rows of CSV, TSV and JSONL files, as people save them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DataError, place
from .cells import unprotect
from .reading import read_text, refuse

_SEPARATORS = "\t,;|"
HEADER_WITHIN = 50
_JSON_START = re.compile(r'\s*(?:\{\s*["\'}]|\[\s*\{)')


class Row(NamedTuple):
    place: str
    cells: Mapping[str, Any]
    """By column name in lower case."""

    @classmethod
    def of(cls, place: str, cells: Mapping[Any, Any]) -> "Row":
        return cls(place, {column_name(str(name)): cell for name, cell in cells.items()})

    def raw(self, column: str) -> str:
        """A cell as text, with its spaces; "" if it is missing."""
        cell = self.cells.get(column)
        if isinstance(cell, list | tuple | dict | set | bytes):
            raise DataError(f"`{column}` holds a {type(cell).__name__}. Give one piece of text.")
        if cell is None or (isinstance(cell, float) and cell != cell):
            return ""
        if re.search("[\ud800-\udfff]", str(cell)):
            raise DataError(f"`{column}` holds half of a character (a lone surrogate). Remove it.")
        return str(cell)

    def get(self, column: str) -> str:
        return " ".join(self.raw(column).split())


def read_rows(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows that are not blank. The header is the first line to name the `required` columns."""
    text = read_text(path)
    if path.suffix.lower() in (".jsonl", ".ndjson") or _JSON_START.match(text):
        return _json_rows(path, text)
    lines = io.StringIO(text, newline="").readlines()
    start, separator, header = find_header(path, lines, required)
    names = [column_name(cell) for cell in header]
    while not names[-1]:
        names.pop()
    if len(set(filter(None, names))) < len(names) - names.count(""):
        raise DataError.at(path, start + 1, "two columns have the same name. Rename one.")
    rows, problems = [], []
    for number, cells in _records(path, lines, start, separator):
        if any(map(str.strip, cells[len(names) :])):
            cure = f"Put double quotes around text that holds {separator!r}, and name each column."
            problems.append(f"{place(path, number)}: has more cells than the header. {cure}")
        elif any(map(str.strip, cells)) and list(map(column_name, cells[: len(names)])) != names:
            named = zip(names, [*map(unprotect, cells), *[""] * len(names)], strict=False)
            rows.append(Row(place(path, number), dict(named)))
    refuse(problems)
    return rows


def column_name(name: str) -> str:
    return name.replace("\ufeff", "").strip().strip('"').lower()


def find_header(
    path: Path, lines: list[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    filled = ((number, line) for number, line in enumerate(lines) if line.strip())
    for (number, line), separator in product(islice(filled, HEADER_WITHIN), _SEPARATORS):
        if separator in line and len(line) <= csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if set(required) <= set(map(column_name, cells)):
                return number, separator, cells
    first = next((line.strip()[:80] for line in lines if line.strip()), None)
    problem = "is empty" if first is None else f"has no header that fits; it begins with {first!r}"
    wanted = " and ".join(f"`{name}`" for name in required)
    cure = f"Its first line must name the columns, among them {wanted}."
    raise DataError.at(path, None, f"{problem}. {cure}")


def _records(
    path: Path, lines: list[str], start: int, separator: str
) -> list[tuple[int, list[str]]]:
    """The cells of the header and of each record below it, with the line on which each begins."""
    # Otherwise a space after a separator is part of the text, and offsets count it.
    padded = f"{separator} " in lines[start]
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=padded, strict=True)
    records, number = [], start + 1
    try:
        for cells in reader:
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                return list(_unquoted(lines, start))
            records.append((number, cells))
            number = start + reader.line_num + 1
    except csv.Error as error:
        if separator == "\t" and not any("\n" in "".join(cells) for _, cells in records):
            return list(_unquoted(lines, start))
        if "field limit" in str(error):
            problem = f"a cell is over {csv.field_size_limit():,} characters, or a quote is open"
        else:
            problem = "a quoted cell does not end at its closing quote"
        cure = 'Put the whole cell in double quotes, and write each quote inside it as "".'
        raise DataError.at(path, number, f"{problem}. {cure}") from None
    return records


def _unquoted(lines: list[str], start: int) -> Iterator[tuple[int, list[str]]]:
    """TSV as scripts write it, where quotation marks are only text."""
    for number, line in enumerate(lines[start:], start + 1):
        yield number, line.rstrip("\r\n").split("\t")


def _json_rows(path: Path, text: str) -> list[Row]:
    if text.lstrip().startswith("["):
        raise DataError.at(path, None, "is a JSON array. Write JSONL: one object on each line.")
    rows, problems = [], []
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        if not line.strip():
            continue
        try:
            # Numbers stay as they are written, since 1.10 and 1.1 may be different labels.
            record = json.loads(line.lstrip("\ufeff"), parse_int=str, parse_float=str, strict=False)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            rows.append(Row.of(place(path, number), record))
        else:
            cure = 'Write one on each line, such as {"word": "bank", ...}.'
            problems.append(f"{place(path, number)}: is not a JSON object. {cure}")
    refuse(problems)
    return rows


def numbered_rows(rows: Iterable[Mapping[str, Any]], noun: str) -> list[Row]:
    numbered = []
    for number, cells in enumerate(rows, 1):
        if not isinstance(cells, Mapping):
            raise DataError(f"{noun} {number}: is a {type(cells).__name__}. Give a dict for each.")
        numbered.append(Row.of(f"{noun} {number}", cells))
    return numbered
