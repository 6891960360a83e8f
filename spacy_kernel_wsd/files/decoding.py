"""Bytes as text, for every reader."""

import codecs
import io
import json
import logging
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from charset_normalizer import from_bytes

from ..errors import DataError

SAVE_AS_UTF8 = 'Save it as UTF-8 (in Excel, "CSV UTF-8").'
_CHUNK = 65_536
_CHUNKS_AHEAD = 16
_SAMPLE_LINES = 200
_ENOUGH_BYTES = 10
# What Excel and Notepad write. Given all that it knows, the library misreads many Western files.
_CODE_PAGES = ["mac_roman", "gbk", *map("cp{}".format, [*range(1250, 1257), 932, 949, 950])]

log = logging.getLogger(__name__)


class _Recoded(io.RawIOBase):
    """Stretches of text as a file of UTF-8."""

    def __init__(self, texts: Iterator[str]) -> None:
        self.chunks = (text.encode("utf-8", "surrogatepass") for text in texts if text)
        self.rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self.rest or next(self.chunks, b"")
        size = min(len(chunk), len(buffer))
        buffer[:size], self.rest = chunk[:size], chunk[size:]
        return size


def decoded(file: IO[bytes], name: str, declared: str | None = None) -> io.TextIOWrapper:
    """A stream of the text, with its own line ends. `declared` applies unless it is Unicode.

    A stray byte becomes a lone surrogate, so that it spoils only its own record.
    """
    recoded = io.BufferedReader(_Recoded(_texts(file, name, declared)), _CHUNK)
    return io.TextIOWrapper(recoded, "utf-8", "surrogatepass", newline="")


def _texts(file: IO[bytes], name: str, declared: str | None) -> Iterator[str]:
    chunks = iter(partial(file.read, _CHUNK), b"")
    sample = next(chunks, b"")
    encoding: str = json.detect_encoding(sample)
    if encoding == "utf-8":
        # ASCII is the same in every code page, so the choice can wait for the first other byte.
        while sample and sample.isascii():
            yield sample.decode()
            sample = next(chunks, b"")
        if not _is_utf8(sample):
            sample += b"".join(islice(chunks, _CHUNKS_AHEAD))
            encoding = "utf-8" if _is_utf8(sample) else declared or _code_page(sample, name)
    try:
        yield from codecs.iterdecode(chain([sample], chunks), encoding, "surrogateescape")
    except UnicodeError:
        raise DataError.at(name, None, f"is not whole {encoding} text. {SAVE_AS_UTF8}") from None


def _is_utf8(sample: bytes) -> bool:
    """Whether at least half of the characters beyond ASCII are UTF-8."""
    text = sample.decode(errors="ignore")
    return len(text) - len(text.encode("ascii", "ignore")) >= len(sample) - len(text.encode())


def _code_page(data: bytes, name: str) -> str:
    """The library's choice for the lines beyond ASCII. Windows-1252 wins a near tie."""
    lines = dict.fromkeys(line for line in data.splitlines() if not line.isascii())
    sample = b" ".join(islice(lines, _SAMPLE_LINES))
    fits = from_bytes(sample, 1, len(sample), 0.5, _CODE_PAGES, preemptive_behaviour=False)
    tidy = [each for each in fits if each.chaos <= fits[0].chaos + 0.02]
    best = [each for each in tidy if each.coherence >= fits[0].coherence - 0.1]
    if any("cp1252" in each.could_be_from_charset for each in best):
        encoding = "cp1252"
    elif len(best) == 1 and sum(byte > 127 for byte in sample) >= _ENOUGH_BYTES:
        encoding = best[0].encoding
    else:
        problem = "is not UTF-8, and its bytes do not show which other encoding it has."
        raise DataError.at(name, None, f"{problem} {SAVE_AS_UTF8}")
    words = re.findall(r"\w{0,12}[^\0-\x7f]\w{0,12}", sample.decode(encoding, "replace"))[:3]
    log.warning("%s: read as %s, as in %s. If wrongly, save it as UTF-8.", name, encoding, words)
    return encoding
