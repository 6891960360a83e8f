"""Knowing a file that `kernel-wsd tag` wrote, so that it may be replaced and is not tagged."""

import gzip
import logging
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import DataError

DOC_BIN_VERSION = "0.1+kernel-wsd"
"""spaCy writes a DocBin's version first, and never reads it."""

_HEAD = 1 << 20
_OPENING = re.compile(
    rb"id,start,end,text,lemma,pos,sense,score,definition\r\n"
    rb"|  start  text +sense +score  definition\n"
    rb"|<!DOCTYPE html>\n.*\n<title>Word senses</title>\n"
    rb"|# newdoc id = .*\n# sent_id = .*-1\n# text = .*\n1\t.*TokenRange="
)
_RECORD_END = re.compile(rb'", "senses": \[(\]\}\n|\{"start": \d+, "end": \d+, "text": )')

log = logging.getLogger(__name__)


def without_tag_output(files: list[Path], named: list[Path]) -> list[Path]:
    """The files, less earlier output. That is kept only where it is all that was asked for."""
    earlier = set(filter(is_tag_output, files))
    if earlier.issuperset(named):
        return files
    kept, cure = [file for file in files if file not in earlier], "To read it, name it alone."
    if not kept:
        raise DataError.at(files[0], None, f"is the output of `tag`, and no text is left. {cure}")
    if earlier:
        more = f" and {len(earlier) - 1:,} more" * (len(earlier) > 1)
        log.warning("Skipped %s%s: the output of `tag`. %s", min(earlier), more, cure)
    return kept


def is_tag_output(path: Path) -> bool:
    with suppress(OSError, EOFError, zlib.error):
        if path.is_file():  # To look into a pipe would use it up.
            with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
                return _is_ours(file)
    return False


def _is_ours(file: Any) -> bool:
    head = file.read(_HEAD)
    if _OPENING.match(head):
        return True
    if not head.startswith(b'{"id": '):
        return DOC_BIN_VERSION.encode() in zlib.decompressobj().decompress(head, 64)
    file.seek(0)
    # Anyone's records may have an empty `senses`, so the first with an entry decides.
    for line in file:
        if not (end := _RECORD_END.search(line)) or not end[1].startswith(b"]"):
            return bool(end and b', "definition": ' in line and b', "score": ' in line)
    return True
