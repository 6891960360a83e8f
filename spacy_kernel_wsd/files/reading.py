"""Reading a whole file of labelled data, within a size limit."""

import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from ..errors import DataError

MAX_BYTES = 500_000_000
LINE_END = re.compile(r"\r\n|\r|\n")
_MAX_LISTED = 10

File = Path | zipfile.Path


def check_size(path: File, size: int) -> None:
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES // 1_000_000} MB"
        raise DataError(f"{path}: holds more than the limit of {limit}. Use a part of it.")


def read_bytes(path: File, count: int = MAX_BYTES) -> bytes:
    """At most `count` bytes from the start of a file."""
    try:
        if not path.is_file():
            problem = "is not a regular file" if path.exists() else "does not exist"
            raise DataError(f"{path}: {problem}. Give the path of a saved file.")
        if isinstance(path, Path):
            check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise DataError(f"{path}: cannot be read ({error.strerror or error}).") from None


def read_text(path: File, legacy: str | None = None) -> str:
    """A Unicode file, or one in the `legacy` encoding that its format names.

    Nothing is guessed, since a wrong guess would change words without anyone seeing it.
    """
    data, line = read_bytes(path), None
    for encoding in filter(None, (json.detect_encoding(data), legacy)):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
        except (LookupError, ValueError):
            break
    cure = 'Save it as UTF-8 (in Excel, "CSV UTF-8").'
    raise DataError.at(str(path), line, f"the file's encoding is not UTF-8. {cure}")


def refuse(problems: Sequence[str]) -> None:
    """Report the problems, if there are any, together."""
    if problems:
        hidden = len(problems) - _MAX_LISTED
        rest = [f"... and {hidden:,} more."] if hidden > 0 else []
        raise DataError("\n".join([*problems[:_MAX_LISTED], *rest]))
