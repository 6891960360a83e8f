"""Cutting a long text where it hurts the context least."""

import re
from collections.abc import Iterator

PIECE_LENGTH = 100_000
"""In characters. spaCy allows ten times this, but its parser then needs gigabytes."""

# Best first: the end of a paragraph, a sentence, a line, a word. `.*` finds the last of each.
_BOUNDARIES = [
    re.compile(".*" + boundary, re.DOTALL)
    for boundary in (r"\n\r?\n", r"(?:[.!?][\"'”’)]?(?:\r\n|\s)|[。！？])", r"\n", r"\s")
]


def pieces(text: str, length: int = PIECE_LENGTH) -> Iterator[tuple[int, str]]:
    """Offsets and pieces of at most `length` characters, which join to give the text."""
    start = 0
    while len(text) - start > length:
        limit = start + length
        matches = (boundary.match(text, limit - length // 2, limit) for boundary in _BOUNDARIES)
        end = next((match.end() for match in matches if match), limit)
        yield start, text[start:end]
        start = end
    yield start, text[start:]
