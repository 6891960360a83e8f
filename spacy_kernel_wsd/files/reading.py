"""Opening a file, compressed or not, and reading a whole one within a size limit."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import DataError
from .decoding import SAVE_AS_UTF8, decoded

STDIN = Path("-")
MAX_BYTES = 500_000_000
LINE_END = re.compile(r"\r\n|\r|\n")
SURROGATE = re.compile("[\ud800-\udfff]")
STRAY_BYTE = f"holds a byte or half a character that its encoding lacks. {SAVE_AS_UTF8}"
_MAX_LISTED = 10
_UNPACKERS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d(1AY|\x17)": bz2, rb"\xfd7zXZ": lzma}

File = Path | zipfile.Path


def check_size(path: File | str, size: int) -> None:
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES // 1_000_000} MB"
        raise DataError(f"{path}: holds more than the limit of {limit}. Use a part of it.")


def name_of(path: File) -> str:
    return "stdin" if path == STDIN else str(path).encode(errors="replace").decode()


def plain_name(path: Path) -> Path:
    """The file's name without the suffix of its compression."""
    return Path(re.sub(r"(?i)\.(gz|bz2|xz)$", "", path.name))


@contextmanager
def opened(path: File) -> Iterator[tuple[Any, Any]]:
    """A stream of the unpacked bytes of a file or of `STDIN`, and the stream beneath it."""
    raw: Any
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as raw:
            packers = [each for magic, each in _UNPACKERS.items() if re.match(magic, raw.peek(8))]
            yield packers[0].open(raw) if packers else raw, raw
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short. Get it again"
        raise DataError.at(name_of(path), None, f"cannot be read: {cause}.") from None


def read_bytes(path: File, count: int = MAX_BYTES + 1) -> bytes:
    """At most `count` bytes from the start of a file, unpacked."""
    if path == STDIN or not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise DataError(f"{path}: {problem}. Give the path of a saved file.")
    check_size(path, path.stat().st_size if isinstance(path, Path) else 0)
    with opened(path) as (file, _):
        data = file.read(count)
    check_size(path, len(data))
    return data


def read_text(path: File, declared: str | None = None) -> str:
    """A whole file as text. `declared` is the encoding that it or its format names."""
    text = decoded(io.BytesIO(read_bytes(path)), str(path), declared).read()
    if stray := SURROGATE.search(text):
        raise DataError.at(str(path), text.count("\n", 0, stray.start()) + 1, STRAY_BYTE)
    return text


def read_docs(data: bytes, path: Path, vocab: Vocab) -> Iterator[Doc]:
    with as_doc_bin(path):
        check_size(path, len(zlib.decompressobj().decompress(data, MAX_BYTES + 1)))
        yield from DocBin(store_user_data=True).from_bytes(data).get_docs(vocab)


@contextmanager
def as_doc_bin(path: Path) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except Exception as error:  # spaCy raises many kinds for a damaged file.
        problem = f"is not a whole DocBin ({type(error).__name__}). Write it again."
        raise DataError.at(path, None, problem) from error


def refuse(problems: Iterable[object]) -> None:
    """Report the problems, if there are any, together."""
    if lines := list(map(str, problems)):
        hidden = len(lines) - _MAX_LISTED
        rest = [f"... and {hidden:,} more."] if hidden > 0 else []
        raise DataError("\n".join([*lines[:_MAX_LISTED], *rest]))
