"""Users' own examples."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from ..contexts.labelled import Instance, LabelledText
from ..errors import DataError, WsdError
from ..files.cells import unprotect
from ..files.markup import Part
from ..files.reading import refuse
from ..files.rows import Row, numbered_rows
from ..files.tables import read_rows
from ..inventory.entries import citation_form
from ..inventory.pos import parse_pos
from .annotations import SPAN_FIELDS, span_rows
from .gloss_examples import Bases
from .occurrences import cuts_a_word, find_split, find_word

MAX_TEXT = 1_000_000
MAX_WORD = 200

_log = logging.getLogger(__name__)
_composed = partial(unicodedata.normalize, "NFC")
# A spreadsheet or a data frame may write a whole number as 12.0 or 1,024.
_OFFSET = re.compile(r"([0-9]{1,9}|[0-9]{1,3},[0-9]{3})(?:[.,]0{1,2})?")


def read_examples(path: Path, bases: Bases | None = None) -> list[LabelledText]:
    """A text for each row of a table, or each span that an annotation tool exported.

    `bases` gives the possible lemmas of a lower-case form, so that `word` may be a lemma.
    """
    optional = "word", "sense", "start", "end", "lemma", "pos", "id", *SPAN_FIELDS
    return _examples(str(path), read_rows(path, ["text"], optional), bases)


def examples_from_rows(
    rows: Iterable[Mapping[str, Any]], bases: Bases | None = None
) -> list[LabelledText]:
    """As `read_examples`, for dicts that have the file's columns as keys."""
    return _examples("The examples", numbered_rows(rows, "example"), bases)


def _examples(source: str, rows: list[Row], bases: Bases | None) -> list[LabelledText]:
    rows = [each for row in rows for each in span_rows(row)]
    columns = {name for row in rows for name in row.cells}
    if not rows:
        raise DataError(f"{source}: no examples. Add a row, or mark a span, for each.")
    if "word" not in columns and not {"start", "end"} <= columns:
        raise DataError(f"{source}: no target. Add a column `word`, or `start` and `end`.")
    if "sense" not in columns:
        _log.warning("%s: no column is named `sense`, so no row has a label.", source)
    remembered = cache(lambda form: tuple(bases(form))) if bases else None
    texts: dict[str, LabelledText] = {}
    firsts: dict[tuple, Instance] = {}
    problems = []
    for number, row in enumerate(rows, 1):
        try:
            name = row.get("id").replace(" ", "_") or str(number)
            # Rows from one document may share its id.
            while name in texts:
                name += f".{number}"
            text, instance = _example(name, row, remembered)
            problems.append(conflict(firsts, text, instance))
            texts[name] = LabelledText(name, text, (instance,))
        except WsdError as error:
            problems.append(f"{row.place}: {error}")
    refuse(filter(None, problems))
    return list(texts.values())


def conflict(firsts: dict[tuple, Instance], text: str, each: Instance) -> str:
    """Note an occurrence's first label in `firsts`, and give a message for a different one."""
    first = firsts.setdefault((text, each.parts), each) if each.senses else each
    if first.senses == each.senses or each.item:
        return ""
    return (
        f"{each.place}: the label {each.senses[0]!r} conflicts with {first.senses[0]!r} for the"
        f" same word and text at {first.place}. Keep one."
    )


def _example(name: str, row: Row, bases: Bases | None) -> tuple[str, Instance]:
    text, word = row.raw("text"), row.get("word")
    if not text.strip():
        raise DataError("`text` is empty. Fill it in, or delete the row.")
    if len(text) > MAX_TEXT or len(word) > MAX_WORD:
        raise DataError(f"the limit is {MAX_TEXT:,} characters of text, and {MAX_WORD} of `word`.")
    if row.get("start") or row.get("end"):
        text, (start, end) = _at_offsets(row, _offset(row, "start"), _offset(row, "end"))
        split = (each for each in find_split(word, text, bases) if each[0] == (start, end))
        found = next(split, ((start, end),))
        if word and not row.get("lemma"):
            _check_agreement(word, text, text[start:end], bases)
    else:
        found = _only_occurrence(word, text, bases)
    margin = len(text) - len(text.lstrip())
    senses = tuple(filter(None, [label_of(row)]))
    lemma, pos = citation_form(row.get("lemma") or word), parse_pos(row.get("pos"))
    parts = tuple((start - margin, end - margin) for start, end in found)
    return text.strip(), Instance(name, parts, senses, lemma, pos, place=row.place)


def label_of(row: Row) -> str:
    return _composed(row.get("sense"))


def _offset(row: Row, column: str) -> int:
    if match := _OFFSET.fullmatch(row.get(column)):
        return int(match[1].replace(",", ""))
    raise DataError(f"`{column}` is {row.get(column)[:40]!r}. Give a count of characters, from 0.")


def _at_offsets(row: Row, start: int, end: int) -> tuple[str, Part]:
    """The text in which the offsets were counted, and the target without spaces around it."""
    text, fitting = row.raw("text"), []
    # Saving a file may add an apostrophe or spaces before a text, change its line ends, or
    # decompose its accents.
    cells = text, unprotect(text)
    changes: Any = str, str.lstrip, lambda cell: cell.replace("\r\n", "\n"), _composed
    for reading in dict.fromkeys(change(cell) for change in changes for cell in cells):
        target = reading[start:end]
        if end <= len(reading) and target.strip() and not cuts_a_word(reading, start, end):
            part = end - len(target.lstrip()), start + len(target.rstrip())
            fitting.append((target != row.get("word"), target != target.strip(), reading, part))
    if fitting:
        return min(fitting, key=lambda fit: fit[:2])[2:]
    if not start < end <= len(text):
        problem = f"are out of order or range, in a text of {len(text)} characters"
    else:
        problem = f"give {text[start:end][:40]!r}, which is not a whole word"
    cure = "Count characters from 0, with `end` just past the target's last."
    raise DataError(f"the offsets {start} to {end} {problem}. {cure}")


def _check_agreement(word: str, text: str, target: str, bases: Bases | None) -> None:
    """Refuse offsets that plainly lie on another word; an unknown inflection passes."""
    if word[0].lower() == target[0].lower() or find_word(word, target, bases):
        return
    if find_word(word, text, None):
        raise DataError(
            f"the offsets give {target[:40]!r}, but `word` is {word!r}. Correct them or, if that"
            " is a form of the word, put the word in a column `lemma`."
        )


def _only_occurrence(word: str, text: str, bases: Bases | None) -> tuple[Part, ...]:
    if not word:
        raise DataError("no target. Fill in `word`, or `start` and `end`.")
    found = [(part,) for part in find_word(word, text, bases)] or find_split(word, text, bases)
    if not found:
        cure = "Spell it as the text does (its dictionary form can go in a column `lemma`)."
        raise DataError(f"{word!r} is not in the text. {cure}")
    if len(found) > 1:
        choices = " or ".join(f"{start} and {end}" for (start, end), *_ in found[:3])
        cure = f"Say which is meant with `start` and `end`, such as {choices}."
        raise DataError(f"{word!r} occurs {len(found)} times in the text. {cure}")
    return found[0]
