"""A tagged piece of text as CoNLL-U sentences, with the senses in the MISC column."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, pairwise

import numpy as np
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ...inventory.sense import Sense
from ...pipeline.reading import Remembered, columns, word_ranges
from .batches import Piece

_MISC_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", " ": r"\s"})
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_COLUMNS: list = ["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP"]
_NO_ARC = "_\t_"
_SENTENCIZER = Sentencizer()


def sentences(doc: Doc, piece: Piece) -> Iterator[str]:
    """Each sentence's `# text` comment and token lines. White space is no token in this format."""
    # From arrays, since making a Token of every word would cost more than tagging it.
    table = doc.to_array(["IDX", "LENGTH", "HEAD", "SENT_START"]).reshape(-1, 4).view("i8").T
    (starts, _, steps, opens), ends = table.tolist(), (table[0] + table[1]).tolist()
    if not doc.has_annotation("SENT_START"):
        opens = _SENTENCIZER.predict([doc])[0]
    forms, lemmas, classes, tags, features, relations = (
        _cells(doc, column) for column in doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS)).T
    )
    senses = _senses(doc, starts, ends, lemmas, classes)
    text, offset = piece.text, piece.offset
    openers = [at for at, flag in enumerate(opens) if flag == 1 or not at]
    for first, stop in pairwise([*openers, len(doc)]):
        words = [at for at in range(first, stop) if forms[at]]
        numbers = dict(zip(words, count(1)))
        lines = [
            f"{number}\t{forms[at]}\t{lemmas[at] or '_'}\t{classes[at] or '_'}\t"
            f"{tags[at] or '_'}\t{features[at] or '_'}\t"
            f"{_arc(at, steps, numbers, relations[at]) if relations[at] else _NO_ARC}\t_\t"
            f"{senses[at]}{'SpaceAfter=No|' if text[(end := ends[at]) : end + 1].strip() else ''}"
            f"TokenRange={starts[at] + offset}:{end + offset}\n"
            for at, number in numbers.items()
        ]
        if words:
            yield f"# text = {one_line(text[starts[first] : end])}\n" + "".join(lines)


def _cells(doc: Doc, column: np.ndarray) -> list[str]:
    if not column.any():
        return [""] * len(column)
    ids = column.tolist()
    cells = {id: _cell(doc.vocab.strings[id]) for id in set(ids)}
    return list(map(cells.__getitem__, ids))


def _senses(doc: Doc, starts: list, ends: list, lemmas: list, classes: list) -> list[str]:
    """What MISC says of each token's sense. A single word's fills in its lemma and class too."""
    found, said = columns(doc), [""] * len(doc)
    places = dict(zip(word_ranges(doc)[0], count()))
    for start, end, split, _, score, _, (key, lemma, pos, misc_lemma) in zip(
        *found, _SENSES.of(found), strict=True
    ):
        misc, at = f"Sense={key}|SenseScore={score:.4f}|", places.get(start)
        if at is not None and not split and starts[at] == start and ends[at] == end:
            said[at], lemmas[at], classes[at] = misc, lemmas[at] or lemma, classes[at] or pos
            continue
        for opening, closing in split or [(start, end)]:
            for at in range(places.get(opening, len(doc)), bisect_left(starts, closing)):
                said[at] = f"{misc}SenseLemma={misc_lemma}|"
    return said


def one_line(text: str) -> str:
    """The text with single spaces for its white space, and no control characters."""
    line = " ".join(text.split())
    return line if line.isprintable() else _CONTROLS.sub("\ufffd", line)


_cell = lru_cache(maxsize=1 << 15)(one_line)


def _arc(at: int, steps: list[int], numbers: dict[int, int], relation: str) -> str:
    """To the nearest ancestor that is not white space."""
    for _ in steps:
        if not steps[at]:
            break
        at += steps[at]
        if at in numbers:
            return f"{numbers[at]}\t{relation}"
    return "0\troot"


def _shown(info: Sense) -> tuple[str, str, str, str]:
    key, lemma = one_line(info.key), one_line(info.lemma)
    return key.translate(_MISC_ESCAPES), lemma, info.pos or "", lemma.translate(_MISC_ESCAPES)


_SENSES = Remembered(_shown)
