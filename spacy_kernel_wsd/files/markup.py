"""The loose XML of the Senseval releases, which no XML parser accepts.

The files may have no root, bare `&` and `<`, and entities from a DTD that is missing. They are
scanned as a run of tags and text, so no DTD is opened and no declared entity is expanded.
"""

import codecs
import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.entities import html5
from typing import NamedTuple

from ..errors import DataError, place
from .reading import File, read_bytes, read_text

_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_MARKUP = re.compile(
    r"""<(?: (?P<closing>/?) (?P<name>[A-Za-z][\w:.-]*+)
             (?P<body>(?:\s++[\w:.-]++="[^<"]*+")*+\s*+/? | \s[^<>]*+) >
           | !\[CDATA\[ (?P<literal>.*?) (?:\]\]>|\Z)
           | !--.*? (?:-->|\Z)
           | [!?][A-Za-z][^<>]*+> )""",
    re.DOTALL | re.VERBOSE,
)
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)")
_ENTITIES = html5 | {"bquo;": '"', "equo;": '"', "ft;": "'", "ins;": '"'}
_JOINT = re.compile(r" ?-? ?")
_INLINE = ("head", "sat")

Part = tuple[int, int]


class Tag(NamedTuple):
    name: str
    """In lower case; a closing tag's starts with a slash."""
    body: str
    file: str
    line: int

    @property
    def place(self) -> str:
        return place(self.file, self.line)

    def get(self, attribute: str) -> str:
        found = (each for each in _ATTRIBUTE.findall(self.body) if each[0].lower() == attribute)
        return unescape("".join(next(found, ())[1:])).strip()

    def require(self, attribute: str) -> str:
        if value := self.get(attribute):
            return value
        raise self.error(f'has no {attribute}. Add {attribute}="...".')

    def error(self, problem: str) -> DataError:
        return DataError(f"{self.place}: <{self.name}> {problem}")


Events = Iterator[Tag | str]


def opening_tags(path: File) -> set[str]:
    """The names of the tags near the start of a file; none unless it begins with markup."""
    # Without their zero bytes and byte-order mark, UTF-16 tags read as ASCII.
    start = read_bytes(path, 1_000_000).replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    matches = _MARKUP.finditer(start) if start.startswith("<") else ()
    return {match["name"].lower() for match in matches if match["name"]}


def scan(path: File) -> Events:
    """The tags of a file, and the text between them."""
    declared = _ENCODING.search(read_bytes(path, 200))
    source = read_text(path, _legacy(declared[1].decode()) if declared else None)
    file, line, counted, end = str(path), 1, 0, 0
    for match in _MARKUP.finditer(source):
        yield unescape(source[end : match.start()])
        end = match.end()
        if match["name"]:
            line += source.count("\n", counted, match.start())
            counted = match.start()
            name = match["name"].lower()
            yield Tag(match["closing"] + name, match["body"], file, line)
            if match["body"].endswith("/"):
                yield Tag(f"/{name}", "", file, line)
        elif match["literal"]:
            yield match["literal"]


def _legacy(declared: str) -> str | None:
    """A declared code page. Editors leave "UTF-8" in files that they save otherwise."""
    with suppress(LookupError, UnicodeError):
        if b"<a\n>\xa4\xa4".decode(declared).startswith("<a\n>"):
            # As in browsers, since the curly quotes in such files are Windows'.
            return "cp1252" if codecs.lookup(declared).name == "iso8859-1" else declared
    return None


def inside(tag: Tag, events: Events) -> Events:
    """The events up to the one that closes `tag`."""
    closing = f"/{tag.name}"
    for event in events:
        if isinstance(event, Tag) and event.name in (closing, tag.name):
            if event.name == closing:
                return
            break
        yield event
    raise tag.error(f"is not closed. Add <{closing}>, or fetch the file again if it is cut short.")


def tags(events: Events, *names: str) -> Iterator[Tag]:
    return (event for event in events if isinstance(event, Tag) and event.name in names)


def unescape(text: str) -> str:
    """Replace character references and standard entities; any other stays as it is written."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[1][0] == "#" else _ENTITIES.get(entity[1], entity[0])


class Passage:
    """The words of an element joined by single spaces, and where its marked words lie."""

    def __init__(self, events: Iterable[Tag | str]) -> None:
        self.targets: list[tuple[Tag, Part]] = []
        self.satellites: dict[str, Part] = {}
        pieces: list[str] = []
        length, gap, source = 0, False, iter(events)
        for event in source:
            if isinstance(event, str):
                tag, content = None, event
            elif event.name in (*_INLINE, "instance"):
                within = inside(event, source)
                tag, content = event, "".join(e if isinstance(e, str) else " " for e in within)
                content = content if event.name in _INLINE else f" {content} "
            else:
                tag, content = None, " "
            if words := " ".join(content.split()):
                pieces.append(f" {words}" if length and (gap or content[0].isspace()) else words)
                length += len(pieces[-1])
            gap = content[-1].isspace() if content else gap
            if tag:
                self._mark(tag, (length - len(words), length))
        self.text = "".join(pieces)

    def parts(self, head: Part, satellites: Iterable[str]) -> tuple[Part, ...]:
        """A head and its satellites in text order, with neighbours merged."""
        named = (self.satellites[name] for name in satellites if name in self.satellites)
        merged: list[Part] = []
        for start, end in sorted({head, *named}):
            if merged and _JOINT.fullmatch(self.text, merged[-1][1], start):
                start = merged.pop()[0]
            merged.append((start, end))
        return tuple(merged)

    def _mark(self, tag: Tag, part: Part) -> None:
        if part[0] == part[1]:
            raise tag.error("is empty. Put the word inside it.")
        if tag.name == "sat":
            self.satellites[tag.get("id") or str(part)] = part
        else:
            self.targets.append((tag, part))
