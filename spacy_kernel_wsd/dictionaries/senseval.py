"""The dictionaries that came with Senseval's lexical samples."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..corpora.senseval.lexical_sample import item_word
from ..errors import DataError, place
from ..files.markup import Tag, inside, scan, tags, unescape
from ..files.reading import LINE_END, read_text
from ..inventory.entries import citation_form
from ..inventory.pos import open_class

# A gloss comes last in its tag, and holds quotation marks that are not escaped.
_LOOSE_GLOSS = re.compile(r'\sgloss="(?![^"]*"\s+\w+=")(.*)"', re.DOTALL)
_ENTRY = re.compile(r"([^#]+)#([A-Z]\w*)#+(\w[^#]*)#([^#]*)#")


class Definition(NamedTuple):
    word: str
    """In citation form."""
    sense: str
    pos: str
    definition: str
    place: str
    in_capitals: bool = False
    """Whether the file spells the word as an abbreviation."""
    examples: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    uses: float = 0
    has_capital: bool = False


def read_xml_dictionary(path: Path) -> list[Definition]:
    """The senses in a file like `EnglishLS.dictionary.xml`."""
    definitions = []
    for lexelt, sense in _senses(path):
        word, pos = item_word(lexelt)
        loose = _LOOSE_GLOSS.search(sense.body)
        gloss = " ".join((unescape(loose[1]) if loose else sense.get("gloss")).split())
        if sense.get("source") == "wn":
            gloss = gloss.removeprefix("(").removesuffix(")")
        definitions.append(Definition(word, sense.require("id"), pos, gloss, sense.place))
    return definitions


def read_wordnet_mapping(path: Path) -> dict[str, tuple[str, ...]]:
    """The WordNet keys of each sense in a file like `EnglishLS.dictionary.mapping.xml`."""
    mapping = {}
    for _, sense in _senses(path):
        keys = sense.get("id" if sense.get("source") == "wn" else "wn")
        mapping[sense.require("id")] = tuple(keys.replace(";", " ").split())
    return mapping


def read_spanish_dictionary(path: Path) -> list[Definition]:
    """The senses in Senseval-2's `senseval.dict`, whose lines are `word#TAG#sense#gloss#...`."""
    definitions: list[Definition] = []
    for number, line in enumerate(LINE_END.split(read_text(path, "latin-1")), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not (entry := _ENTRY.match(line)):
            raise DataError.at(path, number, "is not an entry. Write word#TAG#sense#definition#.")
        word, tag, sense, gloss = (field.strip() for field in entry.groups())
        word, pos = citation_form(word), open_class(tag[0])
        # A sense that has only a plural is listed in that form, among its singular's senses.
        if definitions and sense != "1" and word == f"{definitions[-1].word}s":
            word = definitions[-1].word
        definitions.append(Definition(word, sense, pos, gloss, place(path, number)))
    return definitions


def _senses(path: Path) -> Iterator[tuple[Tag, Tag]]:
    events = scan(path)
    for lexelt in tags(events, "lexelt"):
        yield from ((lexelt, sense) for sense in tags(inside(lexelt, events), "sense"))
