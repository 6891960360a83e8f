"""What capitals mean in each line: headlines and queries do not use them as sentences do."""

import numpy as np

from ...compiled import compiled
from ...contexts.spellings import LOWER, STOP, TITLE, UPPER
from ...contexts.tokens import LOWERED, SHOUTED, TITLED, UNSTOPPED, Tokens
from .marks import SMALL

_HEADLINE_CAPITALS = 3


def mark_styles(tokens: Tokens) -> None:
    """Add to `tokens.cases` the style of each sentence, or of each line of one."""
    _mark(tokens.cases, tokens.shapes, tokens.line_starts, tokens.records["marks"] & SMALL)


@compiled
def _mark(cases: np.ndarray, shapes: np.ndarray, starts: np.ndarray, small: np.ndarray) -> None:
    for line in range(len(starts) - 1):
        start, end = starts[line], starts[line + 1]
        capitals = plain = stops = 0
        for at in range(start, end):
            capitals += shapes[at] == TITLE or shapes[at] == UPPER
            plain += shapes[at] == LOWER and not small[at]
            stops += shapes[at] == STOP
        is_title = capitals >= _HEADLINE_CAPITALS and not plain
        style = TITLED if is_title else 0 if capitals else LOWERED
        for at in range(start, end):
            before = at > start and shapes[at - 1] == UPPER
            after = at + 1 < end and shapes[at + 1] == UPPER
            shouted = shapes[at] == UPPER and (
                before or after or is_title and shapes[start] == UPPER
            )
            cases[at] |= (SHOUTED if shouted else style) | (0 if stops else UNSTOPPED)
