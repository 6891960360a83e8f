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

from ..errors import DataError

SAVE_AS_UTF8 = 'Save it as UTF-8 (in Excel, "CSV UTF-8").'
_CHUNK = 65_536
_CHUNKS_AHEAD = 16
# What Excel and Notepad write, and the older ones that would otherwise pass for those.
_CODE_PAGES = [f"cp{number}" for number in (850, 866, 874, 932, 949, 950, *range(1250, 1259))]
_CODE_PAGES += ["gb18030", "euc_jp", "koi8_r", "iso8859_2", "mac_roman"]
_CLEAR_LEAD = 1.15
_ENOUGH_BYTES = 5
# Windows-1252 is by far the commonest, and a curly apostrophe is no evidence for any other.
_ODDS = {"cp1252": 1.35}
# A Mac's "café" and "it’s", as Windows reads them.
_MAC_AS_WESTERN = re.compile(r"[a-z][ŽŠŒŸÀ-Ö]")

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
    """The library's choice for the lines beyond ASCII, if no other reading comes close."""
    from chardet import detect_all

    sample = b"\n".join(dict.fromkeys(line for line in data.splitlines() if not line.isascii()))
    fits = detect_all(
        sample, ignore_threshold=True, include_encodings=_CODE_PAGES, compat_names=False
    )
    scores = {
        x["encoding"] or "ascii": x["confidence"] * _ODDS.get(x["encoding"] or "", 1) for x in fits
    }
    encoding = max(scores, key=scores.__getitem__)
    close = (each for each in scores if scores[each] * _CLEAR_LEAD >= scores[encoding])
    text, *others = {sample.decode(each, "replace") for each in close}
    is_scant = encoding == "ascii" or sum(byte > 127 for byte in sample) < _ENOUGH_BYTES
    if others or (_MAC_AS_WESTERN.search(text) if encoding == "cp1252" else is_scant):
        problem = "is not UTF-8, and its bytes do not show which other encoding it has."
        raise DataError.at(name, None, f"{problem} {SAVE_AS_UTF8}")
    words = re.findall(r"\w{0,12}[^\0-\x7f]\w{0,12}", text)[:3]
    log.warning("%s: read as %s, as in %s. If wrongly, save it as UTF-8.", name, encoding, words)
    return encoding
