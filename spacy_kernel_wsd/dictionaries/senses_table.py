"""Users' own lists of senses."""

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
from ..inventory.pos import parse_pos
from ..inventory.table import citation_form
from .senseval import Definition, read_spanish_dictionary, read_xml_dictionary


def read_senses(path: Path) -> list[Definition]:
    """The senses in a table, or in a Senseval dictionary."""
    if opening_tags(path):
        return _distinct(str(path), read_xml_dictionary(path))
    if plain_name(path).suffix.lower() == ".dict":
        return _distinct(str(path), read_spanish_dictionary(path))
    return _definitions(str(path), read_rows(path, ["word", "sense"], ["pos", "definition"]))


def senses_from_rows(rows: Iterable[Mapping[str, Any]]) -> list[Definition]:
    """As `read_senses`, for dicts that have the file's columns as keys."""
    return _definitions("The senses", numbered_rows(rows, "sense"))


def _definitions(source: str, rows: list[Row]) -> list[Definition]:
    definitions, problems = [], []
    for row in rows:
        try:
            word, sense = citation_form(row.get("word")), label_of(row)
            if not word or not sense:
                raise DataError("needs both `word` and `sense`. Fill them in, or delete the row.")
            pos = parse_pos(row.get("pos"))
            text, in_capitals = row.get("definition"), row.get("word").isupper()
            definitions.append(Definition(word, sense, pos, text, row.place, in_capitals))
        except WsdError as error:
            problems.append(f"{row.place}: {error}")
    refuse(problems)
    return _distinct(source, definitions)


def _distinct(source: str, definitions: list[Definition]) -> list[Definition]:
    if not definitions:
        raise DataError(f"{source}: no senses. List each with its `word` and `sense`.")
    firsts: dict[tuple, Definition] = {}
    problems = []
    for each in definitions:
        first = firsts.setdefault((each.word, each.sense, each.pos), each)
        if len(list(pieces(f"{each.word} {each.definition}"))) > 1:
            problems.append(f"{each.place}: is too long, or has a long run of marks. Shorten it.")
        if first.definition != each.definition:
            clash = f"{each.sense!r} of {each.word!r} is defined differently at {first.place}"
            problems.append(f"{each.place}: {clash}. Keep one definition.")
    refuse(problems)
    return list(firsts.values())
