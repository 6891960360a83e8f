"""A tagged piece of text as CoNLL-U sentences, with the senses in the MISC column."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ...pipeline.attributes import expressions, word_start
from .batches import Piece

_MISC_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", " ": r"\s"})
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_COLUMNS: list = ["ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP"]
_SENTENCIZER = Sentencizer()


def sentences(doc: Doc, piece: Piece) -> Iterator[str]:
    """Each sentence's `# text` comment and token lines. White space is no token in this format."""
    # From arrays, since making a Token of every word would cost more than tagging it.
    table = doc.to_array(["IDX", "LENGTH", "HEAD", "SENT_START"]).reshape(-1, 4)
    starts, lengths, steps, opens = table.view("i8").T.tolist()
    if not doc.has_annotation("SENT_START"):
        opens = _SENTENCIZER.predict([doc])[0]
    rows: list = doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS)).T.tolist()
    cells = {id: _cell(doc.vocab.strings[id]) for id in set().union(*rows)}
    forms, lemmas, classes, tags, features, relations = (
        [cells[id] for id in each] for each in rows
    )
    parts = {part[0]: (part[1], found) for found in expressions(doc) for part in found.parts}
    text, offset, covered, found = piece.text, piece.offset, 0, None
    openers = [at for at, flag in enumerate(opens) if flag == 1 or not at]
    for first, stop in pairwise([*openers, len(doc)]):
        words = [at for at in range(first, stop) if forms[at]]
        numbers, lines = {at: number for number, at in enumerate(words, 1)}, []
        for at, number in numbers.items():
            start, form, lemma, pos, misc = starts[at], forms[at], lemmas[at], classes[at], ""
            end = start + lengths[at]
            if start >= covered:
                is_plain = len(form) == 1 or form.isalpha()
                covered, found = parts.get(start if is_plain else word_start(doc[at]), (0, None))
            if found:
                misc = f"Sense={_escape(found.sense)}|SenseScore={found.score:.4f}|"
                if found.parts == ((start, end),):
                    lemma, pos = lemma or _cell(found.info.lemma), pos or found.info.pos or ""
                else:
                    misc += f"SenseLemma={_escape(found.info.lemma)}|"
            if text[end : end + 1].strip():
                misc += "SpaceAfter=No|"
            arc = _arc(at, steps, numbers, relations[at]) if relations[at] else "_\t_"
            lines.append(
                f"{number}\t{form}\t{lemma or '_'}\t{pos or '_'}\t{tags[at] or '_'}\t"
                f"{features[at] or '_'}\t{arc}\t_\t{misc}"
                f"TokenRange={start + offset}:{end + offset}\n"
            )
        if words:
            yield f"# text = {one_line(text[starts[first] : end])}\n" + "".join(lines)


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


@lru_cache(maxsize=1 << 15)
def _escape(value: str) -> str:
    return one_line(value).translate(_MISC_ESCAPES)
