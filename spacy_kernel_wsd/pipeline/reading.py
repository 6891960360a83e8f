"""Reading all of a Doc's senses at once, without making a Token object for each word."""

from collections.abc import Callable, Hashable, Iterator
from itertools import compress, repeat
from operator import not_
from typing import Any, NamedTuple, TypeVar

from spacy.tokens import Doc

from ..inventory.sense import Sense
from .stored import CANDIDATES, INVENTORY, PARTS, SCORE, SENSE, WORD, describe, head_at, user_data

Parts = tuple[tuple[int, int], ...]
Shown = TypeVar("Shown")
_SENSES_REMEMBERED = 50_000


class Expression(NamedTuple):
    """A tagged word or multiword."""

    parts: Parts
    sense: str
    score: float
    info: Sense
    candidates: list


class Columns(NamedTuple):
    """A Doc's tagged words and multiwords, in text order."""

    starts: list[int]
    ends: list[int]
    splits: list[Parts | None]
    """The parts of one that has a gap."""
    senses: list[Hashable]
    """What `Remembered` takes: a WordNet key, or a key with all else that is stored of it."""
    scores: list[float]
    candidates: list[list | None]


class Remembered(dict[Hashable, Shown]):
    """How each sense is shown. Working that out once keeps writing far cheaper than tagging."""

    def __init__(self, show: Callable[[Sense], Shown]) -> None:
        self._show = show

    def __missing__(self, sense: Any) -> Shown:
        if len(self) > _SENSES_REMEMBERED:
            self.clear()
        key, name, *word = sense if isinstance(sense, tuple) else (sense, None)
        shown = self[sense] = self._show(describe(key, name, word) or Sense(key, "", None, None))
        return shown

    def of(self, found: Columns) -> Iterator[Shown]:
        return map(self.__getitem__, found.senses)


def columns(doc: Doc) -> Columns:
    stored = user_data(doc).get

    def values(name: str, starts: list[int]) -> list:
        return list(map(stored, zip(repeat("._."), repeat(name), starts, repeat(None))))

    starts, ends = word_ranges(doc)
    keys = values(SENSE, starts)
    is_tagged = [key is not None for key in keys]
    starts, ends, keys = (list(compress(each, is_tagged)) for each in (starts, ends, keys))
    scores = [score or 0.0 for score in values(SCORE, starts)]
    found = Columns(starts, ends, [None] * len(keys), keys, scores, values(CANDIDATES, starts))
    if any(words := values(WORD, starts)):
        for at, (word, name) in enumerate(zip(words, values(INVENTORY, starts), strict=True)):
            keys[at] = (keys[at], name, *word) if word else keys[at]

    seen, is_first = set(), [True] * len(keys)
    relative = values(PARTS, starts)
    for at in compress(range(len(keys)), relative):
        parts = tuple([(max(starts[at] + a, 0), starts[at] + b) for a, b in relative[at]])
        starts[at], ends[at], is_first[at] = parts[0][0], parts[-1][1], parts not in seen
        found.splits[at] = parts if len(parts) > 1 else None
        seen.add(parts)
    table: Any = found
    return Columns._make(list(compress(each, is_first)) for each in table) if seen else found


def expressions(doc: Doc) -> list[Expression]:
    """Their `info` is not to be changed."""
    found = columns(doc)
    return [
        Expression(split or ((start, end),), info.key, score, info, candidates or [])
        for start, end, split, _, score, candidates, info in zip(
            *found, Remembered(lambda info: info).of(found), strict=True
        )
    ]


def records(doc: Doc) -> list[dict[str, Any]]:
    """`doc._.senses`."""
    text, found = text_of(doc), columns(doc)
    return [
        {
            "start": start,
            "end": end,
            "text": text[start:end],
            **fields,
            "score": round(score * 1e6) / 1e6,
            **(further_fields(split, candidates) if split or candidates else {}),
        }
        for start, end, split, _, score, candidates, fields in zip(
            *found, Remembered(sense_fields).of(found), strict=True
        )
    ]


def sense_fields(info: Sense) -> dict[str, Any]:
    return {
        "lemma": info.lemma,
        "pos": info.pos or "",
        "sense": info.key,
        "definition": info.definition,
        "synset_id": info.synset_id,
        "ili": info.ili,
        "supersense": info.supersense,
    }


def further_fields(split: Parts | None, candidates: list | None, offset: int = 0) -> dict:
    """Those that only some records have. A piece of a document begins at `offset`."""
    fields: dict[str, list] = {}
    if split:
        fields["parts"] = [[first + offset, last + offset] for first, last in split]
    if candidates:
        fields["candidates"] = list(map(list, candidates))
    return fields


def text_of(doc: Doc) -> str:
    """`Doc.text` makes a Token of every word."""
    (orths, spaces), strings = _table(doc, "ORTH", "SPACY").tolist(), doc.vocab.strings
    return "".join([strings[orth] + " " * space for orth, space in zip(orths, spaces, strict=True)])


def word_ranges(doc: Doc) -> tuple[list[int], list[int]]:
    """Where each token's own word or head word begins, and where the token ends."""
    table, strings, lang = (
        _table(doc, "IDX", "LENGTH", "ORTH", "IS_ALPHA"),
        doc.vocab.strings,
        doc.lang_,
    )
    starts, _, orths, plain = table.tolist()
    heads = {orth: head_at(strings[orth], lang) for orth in set(compress(orths, map(not_, plain)))}
    if any(heads.values()):
        starts = [start + heads.get(orth, 0) for start, orth in zip(starts, orths, strict=True)]
    return starts, (table[0] + table[1]).tolist()


def _table(doc: Doc, *names: Any) -> Any:
    return doc.to_array(list(names)).reshape(-1, len(names)).T
