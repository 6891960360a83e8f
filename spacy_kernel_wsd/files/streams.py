"""Unlabelled corpora of any size, as a stream of documents in constant memory.

A text is kept exactly as its file has it, line ends included, apart from a byte-order mark.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import DataError, place
from .passages import passages
from .reading import MAX_BYTES, STDIN, STRAY_BYTE, name_of, opened, plain_name, read_docs
from .records import Table, recognise
from .rows import Report, column_name
from .tables import JSON_SUFFIXES
from .tag_output import without_tag_output

_FORMATS = {
    **dict.fromkeys(["", ".txt", ".text", ".md", ".rst"], "text"),
    **dict.fromkeys(JSON_SUFFIXES, "jsonl"),
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"], "csv"),
    ".spacy": "spacy",
}
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")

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
    """text, spacy or a kind of table; by default, each file's suffix and first bytes decide."""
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
        try:
            with opened(path) as (file, raw):
                position = raw.tell if raw.seekable() else int
                for where, origin, id, content in _records(file, path, layout, report, vocab):
                    text, doc = (content.text, content) if type(content) is Doc else (content, None)
                    if type(id) is not int or id.bit_length() > 63:  # A DocBin holds no more.
                        id = origin if id in (None, "") or id != id else str(id)
                    if problem := _problem(text, str(id), layout.text_field):
                        report(DataError(f"{where}: {problem}"))
                    else:
                        yield Document(id, text, doc, done + position())
                done += position()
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
            if not file.name.startswith("~$")  # Excel's mark on a workbook that is open.
        ]
        known = [file for file in found if _suffix(file) in _FORMATS]
        if not known:
            raise DataError.at(path, None, f"has no file that ends in{' '.join(_FORMATS)}.")
        if others := [file.name for file in found if _suffix(file) not in _FORMATS]:
            log.warning("%s: left out %d of other kinds, as %r.", path, len(others), others[0])
        files += known
    return without_tag_output(files, paths)


def _suffix(path: Path) -> str:
    suffix = plain_name(path).suffix.lower()
    return "" if suffix[1:].isdecimal() else suffix


def _records(
    file: Any, path: Path, layout: Layout, report: Report, vocab: Vocab | None
) -> Iterator[tuple[str, str, Any, Any]]:
    """Each one's place, its id if it has none of its own, that id, and its text or Doc."""
    name, fields = name_of(path), (layout.id_field, layout.text_field)
    format = layout.format or _suffix(path) and _FORMATS.get(_suffix(path))
    if format == "spacy":
        docs = read_docs(file.read(MAX_BYTES), Path(name), Vocab() if vocab is None else vocab)
        for number, doc in enumerate(docs, 1):
            yield place(name, number), f"{name}:{number}", doc.user_data.get("id"), doc
        return
    id, text = map(column_name, fields)
    shown, file = recognise(file, name)
    if not format and not shown:
        start = file.buffer.peek().decode(errors="ignore")
        format = "csv" if _has_header(start, id, text) else "text"
    if format == "text" and shown not in ("workbook", "parquet"):
        for line, origin, passage in passages(file, name, layout.split):
            bad = _NOT_TEXT.search(passage)
            line += passage.count("\n", 0, bad.start()) if bad else 0
            yield place(name, line), origin, None, passage
        return
    for row in Table(name, [text], [id], report).rows(shown or str(format), file):
        values = (row.cells.get(each, row.cells.get(column_name(each))) for each in fields)
        yield row.place, row.origin, next(values), next(values)


def _has_header(start: str, id: str, text: str) -> bool:
    """Prose may list "text" too, so a header with spaces, or below a title, must name the id."""
    lines = [re.split("[,;\t]", line.lower().replace('"', "")) for line in start.splitlines()[:5]]
    is_plain = any(text in cells and len(cells) > 1 for cells in lines[:1])
    return is_plain or any({id, text} <= set(map(str.strip, cells)) for cells in lines)


def _problem(text: Any, id: str, field: str) -> str:
    if not isinstance(text, str):
        return f"has no text in {field!r}. If another field has it, name that with --text-field."
    if not (bad := _NOT_TEXT.search(text) or _NOT_TEXT.search(id)):
        return ""
    return "holds a NUL character, as binary files do. Remove it." if bad[0] == "\0" else STRAY_BYTE
