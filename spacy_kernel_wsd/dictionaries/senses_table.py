"""Users' own lists of senses."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..corpora.examples import label_of
from ..errors import DataError, WsdError
from ..files.markup import opening_tags
from ..files.pieces import pieces
from ..files.reading import plain_name, refuse
from ..files.rows import Row, numbered_rows
from ..files.tables import read_rows
from ..inventory.entries import citation_form
from ..inventory.pos import parse_pos
from .senseval import Definition, read_spanish_dictionary, read_xml_dictionary

_LISTS = {"examples": r"[|\r\n]", "synonyms": r"[|\r\n;,]", "forms": r"[|\r\n;,]"}
_WORDS = "term", "acronym", "abbreviation", "headword"
_DEFINITIONS = "expansion", "meaning", "description", "gloss"
_OPTIONAL = "pos", "definition", "count", *_LISTS, *_WORDS, *_DEFINITIONS
_INSTEAD = {"word": _WORDS, "sense": ("definition", *_DEFINITIONS)}
# A mark before three digits may part thousands or decimals.
_COUNT = re.compile(r"\d{1,15}([.,](?!\d{3}$)\d+)?|0[.,]\d+|\d(\.\d+)?[eE](-\d+|\+?[01]?\d)")


def read_senses(path: Path) -> list[Definition]:
    """The senses in a table, or in a Senseval dictionary."""
    if opening_tags(path):
        return distinct_senses(str(path), read_xml_dictionary(path))
    if plain_name(path).suffix.lower() == ".dict":
        return distinct_senses(str(path), read_spanish_dictionary(path))
    return _definitions(str(path), read_rows(path, ["word", "sense"], _OPTIONAL, _INSTEAD))


def senses_from_rows(rows: Iterable[Mapping[str, Any]]) -> list[Definition]:
    """As `read_senses`, for dicts that have the file's columns as keys."""
    return _definitions("The senses", numbered_rows(rows, "sense"))


def _definitions(source: str, rows: list[Row]) -> list[Definition]:
    definitions, problems = [], []
    columns = {name for row in rows for name in row.cells}
    heading, keys = _word_column(source, columns), _Keys()
    defining = ["definition"] if "definition" in columns else _DEFINITIONS
    for row in rows:
        try:
            written, text = row.get(heading), ": ".join(filter(None, map(row.get, defining)))
            word, in_capitals = citation_form(written), written.isupper()
            sense = label_of(row) if "sense" in columns else text and keys.of(written, text)
            if not word or not sense:
                needed = "`sense`" if "sense" in columns else "a `definition`"
                cure = "Fill them in, or delete the row."
                raise DataError(f"needs both `{heading}` and {needed}. {cure}")
            pos = parse_pos(row.get("pos"))
            examples, synonyms, forms = (_items(row, *each) for each in _LISTS.items())
            if len(written) > 2 and written[:-1].isupper() and written[-1] == "s":
                # Glossaries list some abbreviations in the plural: "OKRs".
                forms += (written[:-1],)
            if not _COUNT.fullmatch(count := row.get("count") or "0"):
                raise DataError(f"`count` is {count!r}. Write a plain number, such as 1200.")
            further: tuple = examples, synonyms, forms, float(count.replace(",", "."))
            further += (written != written.lower(),)
            definitions.append(Definition(word, sense, pos, text, row.place, in_capitals, *further))
        except WsdError as error:
            problems.append(f"{row.place}: {error}")
    refuse(problems)
    return distinct_senses(source, definitions)


def _word_column(source: str, columns: set[str]) -> str:
    found = [] if "word" in columns else [name for name in _WORDS if name in columns]
    if len(found) > 1:
        named = " and ".join(f"`{name}`" for name in found)
        raise DataError(f"{source}: has both {named}. Rename the column to look for `word`.")
    return found[0] if found else "word"


class _Keys(dict[str, dict[str, str]]):
    """For a table that names no senses. A row that is added at its end changes no other's key."""

    def of(self, word: str, definition: str) -> str:
        mine = self.setdefault(citation_form(word), {})
        return mine.setdefault(definition, f"{word}-{len(mine) + 1}" if mine else word)


def _items(row: Row, column: str, separator: str) -> tuple[str, ...]:
    """Those of a list, or of a text that separates them."""
    cell = row.cells.get(column)
    if not isinstance(cell, list | tuple):
        cell = re.split(separator, row.raw(column))
    return tuple(filter(None, (row._replace(cells={column: each}).get(column) for each in cell)))


def distinct_senses(source: str, definitions: list[Definition]) -> list[Definition]:
    """The rows of one sense are joined, and must agree on its definition."""
    if not definitions:
        raise DataError(f"{source}: no senses. List each with its `word` and `sense`.")
    firsts: dict[tuple, Definition] = {}
    problems = []
    for each in definitions:
        first = firsts.setdefault(each[:3], each)
        if len(list(pieces(f"{each.word} {each.definition} {' '.join(each.examples)}"))) > 1:
            problems.append(f"{each.place}: is too long, or has a long run of marks. Shorten it.")
        if first.definition != each.definition:
            clash = f"{each.sense!r} of {each.word!r} is defined differently at {first.place}"
            problems.append(
                f"{each.place}: {clash}. Keep one definition, or give each its own `sense`."
            )
        elif first is not each:
            lists = {name: (*getattr(first, name), *getattr(each, name)) for name in _LISTS}
            joined: Any = {name: tuple(dict.fromkeys(items)) for name, items in lists.items()}
            firsts[each[:3]] = first._replace(uses=first.uses or each.uses, **joined)
    refuse(problems)
    return list(firsts.values())
