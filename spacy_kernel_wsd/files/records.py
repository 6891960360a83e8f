"""The rows of a table in any format, one at a time, going on past the bad ones."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import IO, Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..errors import DataError, place
from .decoding import decoded
from .lines import cells_of, lines_of
from .reading import MAX_BYTES, check_size
from .rows import Report, Row, column_name

_HEADER_WITHIN = 50
_MAGIC = {b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"PAR1\x15": "parquet"}
_STARTS = {rb'\s*(\[\s*(\{\s*"|\]\s*$)|\{\s*\n\s*")': "json", rb"\s*\{\s*[\"'}]": "jsonl"}
# Not srsly, which reads decimals as floats: 1.10 and 1.1 may be different labels or ids.
_JSON = json.JSONDecoder(parse_float=str, strict=False)
_NEXT_VALUE = re.compile(r"[\s,\ufeff]*+(?=.)")


def recognise(file: Any, name: str) -> tuple[str, Any]:
    """The format that the first bytes show, or "", and the file: as text, unless it is binary."""
    for magic, format in _MAGIC.items():
        if file.peek(8).startswith(magic):
            return format, file
    text: Any = decoded(file, name)
    start = text.buffer.peek()
    return next((format for sign, format in _STARTS.items() if re.match(sign, start)), ""), text


class Table(NamedTuple):
    """What is asked of a file. Column names are in lower case."""

    name: str
    required: Sequence[str]
    """The header is the first line that names these columns."""
    optional: Sequence[str]
    report: Report
    instead: Mapping[str, Sequence[str]] = {}
    """Optional columns that will do in place of a required one."""

    def rows(self, format: str, file: Any) -> Iterator[Row]:
        """The rows that are not blank, given what `recognise` returns."""
        readers: Any = {"workbook": _workbook, "parquet": _parquet, "json": _json, "jsonl": _jsonl}
        return readers.get(format, _csv)(self, file)

    def fits(self, header: Iterable[Any]) -> bool:
        names = set(map(column_name, header))
        return all(names & {name, *self.instead.get(name, ())} for name in self.required)

    def no_header(self, problem: str) -> DataError:
        wanted = " and ".join(f"`{name}`" for name in self.required)
        cure = f"Its first line must name the columns, among them {wanted}."
        return DataError.at(self.name, None, f"has no header that fits; {problem}. {cure}")

    def under(self, header: list[str], line: int, records: Iterable, is_csv: bool) -> Iterator[Row]:
        """Rows from the line number and cells of each record below a header."""
        names = list(map(column_name, header))
        while is_csv and not names[-1]:
            names.pop()
        for name in (*self.required, *self.optional):
            if names.count(name) > 1:
                problem = f"two columns have the same name, {name!r}. Rename one."
                raise DataError.at(self.name, line, problem)
        for number, cells in records:
            if cells is None or any(map(str.strip, cells[len(names) :])):
                fault = "has more cells than the header" if cells else "a quoted cell is left open"
                cure = 'Put each text in double quotes, and write a quote inside it as "".'
                self.report(DataError.at(self.name, number, f"{fault}. {cure}"))
            elif any(map(str.strip, cells)) and [*map(column_name, cells[: len(names)])] != names:
                named = dict.fromkeys(names) | dict(zip(names, cells, strict=False))
                yield Row(place(self.name, number), named, f"{self.name}:{number}", is_csv)


def _jsonl(table: Table, file: IO[str]) -> Iterator[Row]:
    for number, line in enumerate(lines_of(file, table.name, table.report), 1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        try:
            record = _JSON.decode(line)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield Row.of(place(table.name, number), record, f"{table.name}:{number}")
        else:
            cure = f'Write one on each line, such as {{"{table.required[0]}": "..."}}.'
            table.report(DataError.at(table.name, number, f"is not a JSON object. {cure}"))


def _json(table: Table, file: IO[str]) -> Iterator[Row]:
    """An array of objects, or objects that span lines. It is read whole."""
    text, at, number = file.read(MAX_BYTES + 1).rstrip(), 0, 0
    check_size(table.name, len(text))
    while start := _NEXT_VALUE.match(text, at):
        try:
            value, at = _JSON.raw_decode(text, start.end())
        except (ValueError, RecursionError) as error:
            problem = "is not whole JSON. Mend it, or export it again."
            raise DataError.at(table.name, getattr(error, "lineno", None), problem) from None
        for record in value if isinstance(value, list) else [value]:
            where = f"{table.name}, record {(number := number + 1)}"
            if isinstance(record, dict):
                yield Row.of(where, record, f"{table.name}:{number}")
            else:
                table.report(DataError(f"{where}: is not a JSON object. Mend or remove it."))


def _csv(table: Table, file: IO[str]) -> Iterator[Row]:
    lines, first = lines_of(file, table.name, table.report), ""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in islice(filled, _HEADER_WITHIN):
        first = first or line.strip()[:80]
        # A table of one column is read as TSV, so its commas need no quotes.
        for separator in "\t,;|" if len(line) <= csv.field_size_limit() else "":
            header = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if table.fits(header):
                # Otherwise a space after a separator is part of the text, and offsets count it.
                padded = f"{separator} " in line
                records = cells_of(lines, number + 1, separator, padded, len(header))
                yield from table.under(header, number, records, is_csv=True)
                return
    if first:
        raise table.no_header(f"it begins with {first!r}")


def _workbook(table: Table, file: IO[bytes]) -> Iterator[Row]:
    """The rows of each visible sheet that has the header."""
    data, found = io.BytesIO(file.read(MAX_BYTES + 1)), False
    try:
        members = zipfile.ZipFile(data).infolist() if zipfile.is_zipfile(data) else []
        check_size(table.name, sum(each.file_size for each in members) or len(data.getvalue()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data.getvalue()))
        sheets = [each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        is_ods = any(each.filename == "mimetype" for each in members)
        grids = {each.name: _grid(book, each.name, not is_ods) for each in sheets}
    except DataError:
        raise
    except (CalamineError, zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        problem = f"is not a whole workbook ({error}). Save it as .xlsx, or unpack it."
        raise DataError.at(table.name, None, problem) from None
    for sheet, grid in grids.items():
        texts = ([*map(_cell_text, cells)] for cells in grid)
        records = ((number, cells) for number, cells in enumerate(texts, 1) if any(cells))
        named = table._replace(name=f"{table.name}[{sheet}]") if len(grids) > 1 else table
        for number, header in islice(records, _HEADER_WITHIN):
            if table.fits(header):
                found = True
                yield from named.under(header, number, records, is_csv=False)
    if not found:
        raise table.no_header(f"its sheets are {list(grids)}")


def _cell_text(cell: Any) -> str:
    """A spreadsheet keeps 12 as 12.0, and shows 15 digits of a fraction."""
    if type(cell) is not float:
        return str(cell)
    return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15g}"


def _grid(book: CalamineWorkbook, name: str, tells_merges: bool) -> list[list[Any]]:
    """A sheet's cells. One that is merged downwards holds for each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
    grid = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if tells_merges else ():
        for cells in grid[top + 1 : bottom + 1]:
            cells[left : left + 1] = grid[top][left : left + 1]
    return grid


def _parquet(table: Table, file: IO[bytes]) -> Iterator[Row]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise DataError(f"{table.name}: Parquet needs pyarrow: pip install pyarrow") from None
    try:
        source = parquet.ParquetFile(file if file.seekable() else io.BytesIO(file.read(MAX_BYTES)))
        if not table.fits(names := source.schema_arrow.names):
            raise table.no_header(f"its columns are {names}")
        wanted = [each for each in names if column_name(each) in (*table.required, *table.optional)]
        batches = source.iter_batches(256, columns=wanted)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield Row.of(place(table.name, number), row, f"{table.name}:{number}")
    except (ArrowException, UnicodeError) as error:
        raise DataError.at(table.name, None, f"is not a whole Parquet file: {error}") from None
