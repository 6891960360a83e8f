"""Unlabelled corpora of any size, as a stream of documents in constant memory.

A text is kept exactly as its file has it, line ends included, apart from a byte-order mark.
"""

import csv
import gzip
import io
import json
import logging
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import DataError
from .passages import MAX_LENGTH, passages

STDIN = Path("-")
_FORMATS = {
    **dict.fromkeys(["", ".txt", ".text", ".md", ".rst"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **{f".{name}": name for name in ("csv", "tsv", "parquet", "spacy")},
}
# Bytes that are not UTF-8 are read as surrogates, so that they spoil only their own record.
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")

log = logging.getLogger(__name__)
Report = Callable[[DataError], None]
_Record = tuple[int, Any, Any]
"""A line or row number, an id, and what should be a text."""


class Document(NamedTuple):
    id: Any
    """The record's own id, or else its file and line."""
    text: str
    doc: Doc | None = None
    """Only from a DocBin."""
    progress: int = 0
    """About how many bytes of all the files have been read; 0 for a pipe."""


class Layout(NamedTuple):
    format: str | None = None
    """text, jsonl, csv, tsv, parquet or spacy; by default, each file's suffix decides."""
    split: str = "file"
    """What a document is in plain text: a file, a paragraph or a line."""
    text_field: str = "text"
    id_field: str = "id"


_USUAL = Layout()


def read_documents(
    paths: Iterable[Path], report: Report, layout: Layout = _USUAL, vocab: Vocab | None = None
) -> Iterator[Document]:
    """The documents of files, folders and `STDIN`, in order.

    A bad record, or the rest of a damaged file, goes to `report`, and the others follow.
    Texts can be longer than spaCy allows: see `pieces.pieces`. Docs are made with `vocab`.
    """
    done = 0
    for path in find_files(paths):
        name = "stdin" if path == STDIN else str(path).encode(errors="replace").decode()
        try:
            with ExitStack() as stack:
                raw: Any = (
                    sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
                )
                file = gzip.open(raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
                position = raw.tell if raw.seekable() else int
                format = layout.format or _format(path, file)
                lines = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")
                stack.callback(lines.detach)  # Or it would close standard input.
                for line, id, text in _records(lines, name, format, layout, report, vocab):
                    if isinstance(text, Doc):
                        yield Document(id, text.text, text, done + position())
                    elif problem := _problem(text, layout):
                        report(DataError.at(name, line + _lines_before(text, format), problem))
                    else:
                        yield Document(id, text, None, done + position())
                done += position()
        except (EOFError, zlib.error, gzip.BadGzipFile):
            report(DataError.at(name, None, "the gzip data is damaged or cut short. Get it again."))
        except OSError as error:
            report(DataError.at(name, None, f"cannot be read: {error.strerror or error}."))
        except DataError as error:
            report(error)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The paths, with each folder's visible files of a known kind, in sorted order."""
    files = []
    for path in paths:
        if not path.is_dir():
            if path != STDIN and not path.exists():
                raise DataError.at(path, None, "no such file or folder.")
            files.append(path)
            continue
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
        ]
        known = [file for file in found if _suffix(file) in _FORMATS]
        if not known:
            raise DataError.at(path, None, f"has no file that ends in{' '.join(_FORMATS)}.")
        if others := [file.name for file in found if _suffix(file) not in _FORMATS]:
            log.warning("%s: left out %d of other kinds, as %r.", path, len(others), others[0])
        files += known
    return files


def _suffix(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return "" if suffix[1:].isdecimal() else suffix


def _format(path: Path, file: Any) -> str:
    suffix = _suffix(path)
    if suffix and suffix in _FORMATS:
        return _FORMATS[suffix]
    return "jsonl" if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', file.peek(16)) else "text"


def _records(
    lines: TextIO, name: str, format: str, layout: Layout, report: Report, vocab: Vocab | None
) -> Iterator[_Record]:
    if format == "spacy":
        yield from _docs(lines.buffer, name, vocab)
        return
    if format == "text":
        yield from passages(lines, name, layout.split)
        return
    if format == "parquet":
        rows = _parquet_rows(lines.buffer, name, layout)
    else:
        rows = _rows(lines, name, format, report)
    for line, row in rows:
        id = row.get(layout.id_field)
        id = f"{name}:{line}" if id in (None, "") else id if type(id) is int else str(id)
        if isinstance(id, str) and _NOT_TEXT.search(id):
            report(DataError.at(name, line, "the id is not UTF-8 text. Save the file as UTF-8."))
        else:
            yield line, id, row.get(layout.text_field)


def _rows(text: IO[str], name: str, format: str, report: Report) -> Iterator[tuple[int, dict]]:
    if format != "jsonl":
        reader = csv.DictReader(text, delimiter="\t" if format == "tsv" else ",")
        yield from ((reader.line_num, row) for row in reader)
        return
    for number, line in enumerate(text, 1):
        if line.strip():
            try:
                yield number, dict(json.loads(line))
            except (ValueError, TypeError):
                report(DataError.at(name, number, "is not a JSON object."))


def _docs(file: IO[bytes], name: str, vocab: Vocab | None) -> Iterator[_Record]:
    data = file.read()
    try:
        docs = DocBin().from_bytes(data).get_docs(Vocab() if vocab is None else vocab)
        for number, doc in enumerate(docs, 1):
            yield number, doc.user_data.get("id", f"{name}:{number}"), doc
    except (ValueError, LookupError, TypeError, ArithmeticError, AssertionError):
        raise DataError.at(name, None, "is not a DocBin. Write it with DocBin.to_disk.") from None


def _parquet_rows(file: IO[bytes], name: str, layout: Layout) -> Iterator[tuple[int, dict]]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise DataError.at(name, None, "Parquet needs pyarrow: pip install pyarrow") from None
    try:
        table = parquet.ParquetFile(file)
        names = table.schema_arrow.names
        if layout.text_field not in names:
            problem = f"has no column {layout.text_field!r}. Give --text-field one of {names}."
            raise DataError.at(name, None, problem)
        wanted = [column for column in names if column in (layout.text_field, layout.id_field)]
        batches = table.iter_batches(256, columns=wanted)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (ArrowException, UnicodeError) as error:
        raise DataError.at(name, None, f"is not a whole Parquet file: {error}") from None


def _problem(text: Any, layout: Layout) -> str | None:
    if not isinstance(text, str):
        return f"has no text in {layout.text_field!r}. If another field has it, use --text-field."
    if len(text) > MAX_LENGTH:
        return f"has over {MAX_LENGTH:,} characters. Split it into several records."
    if _NOT_TEXT.search(text):
        return "is not UTF-8 text. Save the file as UTF-8."
    return None


def _lines_before(text: Any, format: str) -> int:
    """How far into a passage of plain text its first bad byte is."""
    bad = _NOT_TEXT.search(text) if format == "text" else None
    return text.count("\n", 0, bad.start()) if bad else 0
