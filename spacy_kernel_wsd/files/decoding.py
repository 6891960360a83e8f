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
# These were chosen on translated program messages in 35 languages.
_WESTERN_ODDS = 1.3
_CLEAR_LEAD = 1.15
_ENOUGH_SCORE = 0.02
_ENOUGH_BYTES = 5
# A Mac's "café", "it’s", "naïve" and dashes, as Windows reads them.
_MAC_AS_WESTERN = re.compile(r"[a-z][ŽŠŒŸÀ-Ö]|[a-z][•ˆ‡§¡¿][a-z]|\b[ÐÑ]\b")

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

    lines = dict.fromkeys(line for line in data.splitlines() if not line.isascii())
    sample = b"\n".join(lines)
    fits = []
    for fit in detect_all(
        sample, ignore_threshold=True, include_encodings=_CODE_PAGES, compat_names=False
    ):
        encoding = fit["encoding"] or "ascii"
        text = sample.decode(encoding, "replace")
        # Nobody types these control characters. Only the sample's end may cut a character.
        if not re.search("[\x80-\x9f]|\ufffd.", text):
            odds = _western_odds(text) if encoding == "cp1252" else 1
            fits.append((fit["confidence"] * odds, encoding, text))
    score, encoding, text = max(fits, default=(0, "", ""))
    rival = max((each[0] for each in fits if each[2] != text), default=0)
    is_western = text == sample.decode("cp1252", "replace")
    beyond_ascii = sum(byte > 127 for byte in sample)
    is_scant = score < _ENOUGH_SCORE or beyond_ascii < _ENOUGH_BYTES
    is_garbled = len(_MAC_AS_WESTERN.findall(text)) > beyond_ascii / 20
    if score <= rival * _CLEAR_LEAD or (is_garbled if is_western else is_scant):
        problem = "is not UTF-8, and its bytes do not show which other encoding it has."
        raise DataError.at(name, None, f"{problem} {SAVE_AS_UTF8}")
    encoding = "cp1252" if is_western else encoding
    words = re.findall(r"\w{0,12}[^\0-\x7f]\w{0,12}", text)[:3]
    log.warning("%s: read as %s, as in %s. If wrongly, save it as UTF-8.", name, encoding, words)
    return encoding


def _western_odds(text: str) -> float:
    """Typeset English is commoner still. Icelandic's letters are often misread Turkish ones."""
    if not re.search("[^\0-\x7f\xa0‘’“”–—…£€°]", text):
        return _WESTERN_ODDS**2
    return 1 / _WESTERN_ODDS if re.search("[ðþ]", text) else _WESTERN_ODDS
