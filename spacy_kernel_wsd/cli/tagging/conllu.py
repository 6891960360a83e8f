"""A tagged piece of text as CoNLL-U sentences, with the senses in the MISC column."""

import re
from collections.abc import Iterator

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

from ...pipeline.attributes import Expression, expressions, word_start
from .batches import Piece

_MISC_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", " ": r"\s"})
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def sentences(doc: Doc, piece: Piece) -> Iterator[str]:
    """Each sentence's `# text` comment and token lines. White space is no token in this format."""
    if not doc.has_annotation("SENT_START"):
        Sentencizer()(doc)
    parts = {part[0]: (part[1], found) for found in expressions(doc) for part in found.parts}
    end, expression = 0, None
    for sentence in doc.sents:
        words = [token for token in sentence if not token.text.isspace()]
        numbers = {token.i: number for number, token in enumerate(words, 1)}
        lines = []
        for token in words:
            if token.idx >= end:
                end, expression = parts.get(word_start(token), (0, None))
            lines.append(_line(token, numbers, expression, piece))
        if words:
            text = piece.text[sentence.start_char : sentence.end_char]
            yield f"# text = {one_line(text)}\n" + "".join(lines)


def one_line(text: str) -> str:
    """The text with single spaces for its white space, and no control characters."""
    line = " ".join(text.split())
    return line if line.isprintable() else _CONTROLS.sub("\ufffd", line)


def _line(token: Token, numbers: dict[int, int], found: Expression | None, piece: Piece) -> str:
    start, end = token.idx, token.idx + len(token)
    lemma, pos, misc = token.lemma_, token.pos_, ""
    if found:
        misc = f"Sense={_escape(found.sense)}|SenseScore={found.score:.4f}|"
        if found.parts[0] == (start, end) and len(found.parts) == 1:
            lemma, pos = lemma or found.info.lemma, pos or found.info.pos or ""
        else:
            misc += f"SenseLemma={_escape(found.info.lemma)}|"
    if piece.text[end : end + 1].strip():
        misc += "SpaceAfter=No|"
    misc += f"TokenRange={start + piece.offset}:{end + piece.offset}"
    head, relation = _head(token, numbers) if token.dep else ("_", "_")
    features = str(token.morph) if token.has_morph() else ""
    return (
        f"{numbers[token.i]}\t{one_line(token.text)}\t{one_line(lemma) or '_'}\t{pos or '_'}\t"
        f"{token.tag_ or '_'}\t{features or '_'}\t{head}\t{relation}\t_\t{misc}\n"
    )


def _head(token: Token, numbers: dict[int, int]) -> tuple[int, str]:
    """The nearest ancestor that is not white space."""
    head = next((numbers[above.i] for above in token.ancestors if above.i in numbers), 0)
    return head, token.dep_ if head else "root"


def _escape(value: str) -> str:
    return one_line(value).translate(_MISC_ESCAPES)
