"""The records of a JSONL, CSV or Parquet corpus, one at a time, going on past the bad ones."""

import csv
import json
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from ..errors import DataError
from .tables import HEADER_WITHIN, column_name, find_header

MAX_RECORD = 50_000_000
"""In characters, as the file spells them."""
_LINES_READ_AGAIN = 100

Report = Callable[[DataError], None]
Records = Iterator[tuple[int, Any, Any]]
"""Each one's line or row number, and the values of the two fields asked for, or None."""
Fields = tuple[str, str]
"""The names of the id, which is optional, and of the text. Case does not matter."""


def json_records(file: IO[str], name: str, fields: Fields, report: Report) -> Records:
    decode = json.JSONDecoder(strict=False).decode
    for number, line in enumerate(_lines(file, name, report), 1):
        line = line.lstrip("\ufeff")
        if not line or line.isspace():
            continue
        try:
            record = decode(line)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield number, _value(record, fields[0]), _value(record, fields[1])
        elif number == 1 and line.strip() in ("[", "{"):
            raise DataError.at(name, 1, "is JSON, not JSONL. Write one whole object on each line.")
        else:
            cure = f'Write one on each line, such as {{"{fields[1]}": "..."}}.'
            report(DataError.at(name, number, f"is not a JSON object. {cure}"))


def csv_records(file: IO[str], name: str, fields: Fields, report: Report) -> Records:
    lines = _lines(file, name, report)
    head, wanted = list(islice(lines, HEADER_WITHIN)), column_name(fields[1])
    if not "".join(head).strip():
        return
    # The comma lets the header of a single column be found too.
    start, separator, header = find_header(
        Path(name),
        [line.rstrip("\r\n") + "," * (column_name(line) == wanted) for line in head],
        [wanted],
    )
    names = list(map(column_name, header[:1] if column_name(head[start]) == wanted else header))
    if names.count(wanted) > 1:
        raise DataError.at(name, start + 1, f"two columns are named {wanted!r}. Rename one.")
    padded = f"{separator} " in head[start]
    for number, cells in _cells(chain(head[start + 1 :], lines), start + 2, separator, padded):
        if cells is None or any(map(str.strip, cells[len(names) :])):
            cure = 'Put each text in double quotes, and write a quote inside it as "".'
            report(DataError.at(name, number, f"its cells do not fit the header. {cure}"))
        elif any(map(str.strip, cells)) and cells != header:
            record = dict(zip(names, cells, strict=False))
            yield number, record.get(column_name(fields[0])), record.get(wanted)


def parquet_records(file: IO[bytes], name: str, fields: Fields) -> Records:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise DataError.at(name, None, "Parquet needs pyarrow: pip install pyarrow") from None
    try:
        table = parquet.ParquetFile(file)
        names = {column: column for column in table.schema_arrow.names}
        id, text = (_value(names, field) for field in fields)
        if text is None:
            problem = f"has no column {fields[1]!r}. Give --text-field one of {list(names)}."
            raise DataError.at(name, None, problem)
        batches = table.iter_batches(256, columns=[each for each in names if each in (id, text)])
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield number, row.get(id), row[text]
    except (ArrowException, UnicodeError) as error:
        raise DataError.at(name, None, f"is not a whole Parquet file: {error}") from None


def _value(record: dict[str, Any], field: str) -> Any:
    if field in record:
        return record[field]
    return next((record[key] for key in record if column_name(key) == column_name(field)), None)


def _lines(file: IO[str], name: str, report: Report) -> Iterator[str]:
    """The lines, with a blank one in place of any that is too long."""
    stretches = iter(partial(file.readline, MAX_RECORD), "")
    for number, line in enumerate(stretches, 1):
        if len(line) == MAX_RECORD:
            report(DataError.at(name, number, f"reaches {MAX_RECORD:,} characters. Split it."))
            while line and not line.endswith(("\n", "\r")):
                line = next(stretches, "")
            line = "\n"
        yield line


def _cells(
    lines: Iterator[str], number: int, separator: str, padded: bool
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
        if cells is None or is_tsv and any("\t" in cell and "\n" in cell for cell in cells):
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            # In TSV as scripts write it, quotation marks are only text.
            cells = taken[0].rstrip("\r\n").split("\t") if is_tsv else None
        yield number, cells
        number += len(taken)
