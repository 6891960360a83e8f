"""Cutting a text that is too long for spaCy, or that its tokenizer would be slow on."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

from spacy.tokens import Doc

PIECE_LENGTH = 100_000
"""In characters. spaCy allows ten times this, but its parser then needs gigabytes."""

# Best first: the end of a paragraph, a sentence, a line, a word. `.*` finds the last of each.
_BOUNDARIES = [
    re.compile(".*" + boundary, re.DOTALL)
    for boundary in (r"\n\r?\n", r"(?:[.!?][\"'”’)]?(?:\r\n|\s)|[。！？])", r"\n", r"\s")
]
_LONG_RUN = re.compile(r"(?<!\S)\S{400,}")
_MARK = re.compile(r"[\W_]")
_MARKS_A_STRETCH = 50


def pieces(text: str, length: int = PIECE_LENGTH) -> Iterator[tuple[int, str]]:
    """Offsets and pieces of at most `length` characters, which join to give the text."""
    for start, stop in _stretches(text):
        while stop - start > length:
            end = best_cut(text, start, length)
            yield start, text[start:end]
            start = end
        yield start, text[start:stop]


def best_cut(text: str, start: int, length: int) -> int:
    """Where a piece from `start` should end, to hurt the context least."""
    limit = start + length
    matches = (boundary.match(text, limit - length // 2, limit) for boundary in _BOUNDARIES)
    return next((match.end() for match in matches if match), limit)


def tokenise(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    """A whole text as one Doc, in time that grows with its length."""
    docs = [tokenizer(text[start:stop]) for start, stop in _stretches(text)]
    if len(docs) == 1:
        return docs[0]
    # Naming the attributes leaves out the sentence start that each stretch would bring.
    return Doc.from_docs(docs, False, ["ORTH", "NORM", "TAG", "POS", "LEMMA"])


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """spaCy searches a run without spaces again for each mark that it takes off an end."""
    cuts = (
        mark.start()
        for run in _LONG_RUN.finditer(text)
        for mark in islice(
            _MARK.finditer(text, *run.span()), _MARKS_A_STRETCH, None, _MARKS_A_STRETCH
        )
    )
    return pairwise([0, *cuts, len(text)])
