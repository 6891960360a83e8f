"""Key and answer files, and sense maps."""

import json
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from ...contexts.labelled import LabelledText
from ...errors import DataError
from ...files.markup import Tag
from ...files.reading import LINE_END, read_text

_log = logging.getLogger(__name__)
_WEIGHTED = re.compile(r"(.+)/([0-9]+(?:\.[0-9]*)?|\.[0-9]+)")
_FIELD = re.compile(r'!!.*|"(?:[^"\\]|\\.)*+"(?=[\s/]|$)\S*|(?:(?!!!)\S)+')
_NEEDS_QUOTES = re.compile(r'[\s\x08]|!!|^["#]')


def key_line(*fields: str) -> str:
    """A line for `read_key`. A field that it would cut or drop is written as a JSON string."""
    written = (
        json.dumps(each, ensure_ascii=False)
        if _NEEDS_QUOTES.search(each) or _WEIGHTED.fullmatch(each)
        else each
        for each in filter(None, fields)
    )
    return " ".join(written) + "\n"


def answer_senses(answer: Tag) -> list[str]:
    """The senses of an `<answer>`. Senseval-2's Spanish joins numbered ones with a slash."""
    return re.sub(r"(?<=\d)/(?=\d)", " ", answer.get("senseid")).split()


def read_key(path: Path, ids: Collection[str] | None = None) -> dict[str, tuple[str, ...]]:
    """The senses of each instance, heaviest first, from lines of `[ITEM] ID SENSE[/WEIGHT]...`.

    Given the data's `ids`, the result has only those, spelled as the data spells them.
    """
    lines = [fields for _, fields in _lines(path)]
    spell = _unquoted if ids is None else _speller(ids)
    with_id_first = {spell(fields[0]) for fields in lines} - {""}
    with_item_first = {spell(fields[1]) for fields in lines if len(fields) > 2} - {""}
    column = int(len(with_item_first) > len(with_id_first))
    weights: dict[str, dict[str, float]] = {}
    strangers = []
    for fields in lines:
        if len(fields) > column and (name := spell(fields[column])):
            weights.setdefault(name, {}).update(map(_weighted, fields[column + 1 :]))
        else:
            strangers.append(" ".join(fields)[:80])
    if not any(weights.values()):
        cure = "Give this data's own key, with lines of ID SENSE or ITEM ID SENSE."
        raise DataError.at(path, None, f"gives no sense to any instance of the data. {cure}")
    if strangers:
        message = "%s: %d lines name no instance of the data, such as %r."
        _log.warning(message, path, len(strangers), strangers[0])
    return {
        name: tuple(sorted(senses, key=senses.__getitem__, reverse=True))
        for name, senses in weights.items()
    }


def apply_key(texts: list[LabelledText], path: Path) -> list[LabelledText]:
    """The texts with the key's senses. An instance that the key lacks keeps its own."""
    ids = {instance.id for text in texts for instance in text.instances}
    key = read_key(path, ids)
    if len(key) < len(ids):
        _log.warning("%s has no line for %d of %d instances.", path, len(ids) - len(key), len(ids))
    keyed = []
    for text in texts:
        instances = (replace(each, senses=key.get(each.id, each.senses)) for each in text.instances)
        keyed.append(replace(text, instances=tuple(instances)))
    return keyed


def read_sensemap(path: Path) -> dict[str, str]:
    """Each sense's coarsest group, from lines of `SENSE [COUNT PARENT]...`."""
    groups = {}
    for number, fields in _lines(path):
        if len(fields) % 2 == 0 or not all(count.isdecimal() for count in fields[1::2]):
            raise DataError.at(path, number, "is not in a sense map. Write SENSE [COUNT PARENT].")
        groups[_unquoted(fields[0])] = _unquoted(fields[-1])
    return groups


def _lines(path: Path) -> list[tuple[int, list[str]]]:
    # One released key holds corrections typed with a backspace.
    text = re.sub(".\x08", "", read_text(path))
    found = map(_FIELD.findall, LINE_END.split(text.replace("\ufeff", "")))
    lines = enumerate(([each for each in line if each[:2] != "!!"] for line in found), 1)
    return [(number, fields) for number, fields in lines if fields and fields[0][0] != "#"]


def _weighted(field: str) -> tuple[str, float]:
    match = _WEIGHTED.fullmatch(field)
    return (_unquoted(match[1]), float(match[2])) if match else (_unquoted(field), 1.0)


def _unquoted(field: str) -> str:
    try:
        return json.loads(field, strict=False) if field[0] == '"' else field
    except ValueError:
        return field


def _speller(ids: Collection[str]) -> Callable[[str], str]:
    """A function from a key's id to the data's, or to "" where none or several fit."""
    exact = set(ids)
    plain = {name: _plain(name) for name in exact}
    uses = Counter(plain.values())
    loose = {spelling: name for name, spelling in plain.items() if uses[spelling] == 1}
    return lambda field: (
        name if (name := _unquoted(field)) in exact else loose.get(_plain(name), "")
    )


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
