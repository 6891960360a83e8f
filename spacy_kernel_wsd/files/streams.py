"""Unlabelled corpora of any size, as a stream of documents in constant memory.

A text is kept exactly as its file has it, line ends included, apart from a byte-order mark.
"""

import gzip
import io
import json
import logging
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..corpora.doc_bins import read_docs
from ..errors import DataError
from .passages import passages
from .reading import MAX_BYTES
from .records import Records, Report, csv_records, json_records, parquet_records
from .tag_output import without_tag_output

STDIN = Path("-")
_FORMATS = {
    **dict.fromkeys(["", ".txt", ".text", ".md", ".rst"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **{f".{name}": name for name in ("csv", "tsv", "parquet", "spacy")},
}
# Bytes that are not UTF-8 are read as surrogates, so that they spoil only their own record.
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_NOT_UTF8 = "is not UTF-8 text. Save the file as UTF-8."

log = logging.getLogger(__name__)


class Document(NamedTuple):
    id: int | str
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
                encoding = json.detect_encoding(file.peek(4))
                lines = io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
                stack.callback(lines.detach)  # Or it would close standard input.
                records = _records(lines, name, format, layout, report, vocab)
                for found in _checked(records, name, layout.text_field, format == "text", report):
                    yield Document(*found, done + position())
                done += position()
        except (EOFError, zlib.error, gzip.BadGzipFile):
            report(DataError.at(name, None, "the gzip data is damaged or cut short. Get it again."))
        except UnicodeError:
            report(DataError.at(name, None, _NOT_UTF8))
        except OSError as error:
            report(DataError.at(name, None, f"cannot be read: {error.strerror or error}."))
        except DataError as error:
            report(error)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The paths, with each folder's visible files of a known kind, in sorted order."""
    files, paths = [], list(paths)
    for path in paths:
        if not path.is_dir():
            if path != STDIN and not path.exists():
                raise DataError.at(path, None, "no such file or folder. Check its name.")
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
    return without_tag_output(files, paths)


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
) -> Records:
    fields = layout.id_field, layout.text_field
    if format == "text":
        return passages(lines, name, layout.split)
    if format == "spacy":
        return _docs(lines.buffer, name, vocab)
    if format == "parquet":
        return parquet_records(lines.buffer, name, fields)
    return (json_records if format == "jsonl" else csv_records)(lines, name, fields, report)


def _docs(file: IO[bytes], name: str, vocab: Vocab | None) -> Records:
    docs = read_docs(file.read(MAX_BYTES), Path(name), Vocab() if vocab is None else vocab)
    return ((number, doc.user_data.get("id"), doc) for number, doc in enumerate(docs, 1))


def _checked(
    records: Records, name: str, field: str, is_plain: bool, report: Report
) -> Iterator[tuple[int | str, str, Doc | None]]:
    for line, id, content in records:
        text, doc = (content.text, content) if isinstance(content, Doc) else (content, None)
        if type(id) is not int:
            id = f"{name}:{line}" if id in (None, "") else str(id)
        if not isinstance(text, str):
            cure = "If another field has the text, name it with --text-field."
            report(DataError.at(name, line, f"has no text in {field!r}. {cure}"))
        elif bad := _NOT_TEXT.search(text) or _NOT_TEXT.search(str(id)):
            line += text.count("\n", 0, bad.start()) if is_plain else 0
            nul = "holds a NUL character, as binary files do. Remove it."
            report(DataError.at(name, line, nul if bad[0] == "\x00" else _NOT_UTF8))
        else:
            yield id, text, doc
