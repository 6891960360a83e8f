"""Targets, and the contexts that kernels read around them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..inventory.pos import ADJ, NOUN, VERB
from .tokens import Tokens, pick

LAYERS = ("forms", "lemmas", "tags", "shapes")
ANCHORS = {"noun": NOUN, "verb": VERB, "adj": ADJ}
_ANCHOR_REACH = 5


@dataclass(frozen=True, eq=False)
class Contexts:
    """Occurrences of words among some tokens. Every array has a row for each target."""

    tokens: Tokens
    words: np.ndarray
    """Rows of the inventory."""
    first: np.ndarray
    last: np.ndarray
    """The last token of the unbroken run that begins at `first`."""
    particle: np.ndarray
    """The detached end of a split multiword, or -1."""

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: np.ndarray | slice) -> "Contexts":
        columns = self.words, self.first, self.last, self.particle
        return Contexts(self.tokens, *(column[rows] for column in columns))

    @cached_property
    def head(self) -> np.ndarray:
        """The token that inflects: a verb's first, any other word's last."""
        return np.where(self.tokens.classes[self.first] == VERB, self.first, self.last)

    def window(self, reach: int, within_sentence: bool = True) -> np.ndarray:
        """The positions from -`reach` to `reach`, with a multiword as one; -1 past the edge."""
        if (reach, within_sentence) not in self._windows:
            tokens = self.tokens
            units = (tokens.sentences if within_sentence else tokens.docs)[self.first]
            starts = tokens.sentence_starts if within_sentence else tokens.doc_starts
            left = self.first[:, None] + np.arange(-reach, 0)
            right = self.last[:, None] + np.arange(1, reach + 1)
            left[left < starts[units][:, None]] = -1
            right[right >= starts[units + 1][:, None]] = -1
            self._windows[reach, within_sentence] = np.hstack([left, self.head[:, None], right])
        return self._windows[reach, within_sentence]

    def sequence(self, layer: str, reach: int) -> np.ndarray:
        """A layer's values in a window of the sentence; 0 past its edge."""
        return pick(getattr(self.tokens, layer), self.window(reach))

    def neighbour(self, place: str) -> np.ndarray:
        """The position at an offset such as "-2", or of the nearest word such as "+noun"; or -1."""
        if place not in self._neighbours:
            start = self.first if place[0] == "-" else self.last
            if place[1:] in ANCHORS:
                wanted = self.tokens.has_class(ANCHORS[place[1:]])
                found = self.tokens.nearest(start, wanted, int(f"{place[0]}{_ANCHOR_REACH}"))
            else:
                found = self.tokens.step(start, int(place)) if int(place) else self.head
            self._neighbours[place] = found
        return self._neighbours[place]

    @cached_property
    def _windows(self) -> dict[tuple[int, bool], np.ndarray]:
        return {}

    @cached_property
    def _neighbours(self) -> dict[str, np.ndarray]:
        return {}
