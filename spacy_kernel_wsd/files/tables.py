"""Whole tables: labelled ones to read, and ones to write for people to fill in."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly

from ..errors import DataError
from .cells import protect
from .reading import plain_name, read_bytes, refuse
from .records import Table, recognise
from .rows import Row

JSON_SUFFIXES = ".jsonl", ".ndjson", ".json"
WRITTEN_SUFFIXES = "", ".csv", ".tsv", ".xlsx", *JSON_SUFFIXES


def read_rows(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    instead: Mapping[str, Sequence[str]] | None = None,
) -> list[Row]:
    """The rows that are not blank. The header is the first line to name the `required` columns."""
    if not (data := read_bytes(path)).strip():
        raise DataError.at(path, None, "is empty. Add a header, and rows below it.")
    format, file = recognise(io.BufferedReader(io.BytesIO(data)), str(path))
    by_suffix = "jsonl" if plain_name(path).suffix.lower() in JSON_SUFFIXES else "csv"
    problems: list[DataError] = []
    table = Table(str(path), required, optional, problems.append, instead or {})
    rows = list(table.rows(format or by_suffix, file))
    refuse(problems)
    return rows


def encode_table(rows: Sequence[Mapping[str, Any]], suffix: str) -> bytes:
    """A file with one of the `WRITTEN_SUFFIXES`, in which no cell is a formula."""
    if suffix in JSON_SUFFIXES:
        return "".join(srsly.json_dumps(row) + "\n" for row in rows).encode()
    grid = [list(rows[0]), *(list(row.values()) for row in rows)]
    if suffix == ".xlsx":
        return _workbook(grid)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",")
    writer.writerows([protect(str(cell)) for cell in cells] for cells in grid)
    # Without a byte-order mark, Excel misreads accents and so shifts the offsets.
    return text.getvalue().encode("utf-8-sig" if suffix else "utf-8")


def _workbook(grid: list[list[Any]]) -> bytes:
    from xlsxwriter import Workbook

    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        # In cells formatted as text, a typed label such as 01 or 1/3 stays as it is typed.
        sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})
        for row, cells in enumerate(grid):
            for column, cell in enumerate(cells):
                if sheet.write_string(row, column, str(cell), as_text):
                    raise DataError(f"row {row} has a text too long for a workbook. Write .csv.")
        sheet.autofit(600)
    return file.getvalue()
