"""Targets, and the contexts that kernels read around them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .places import positions_at, window_places
from .tokens import LAYERS, Tokens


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
        columns = self.words[rows], self.first[rows], self.last[rows], self.particle[rows]
        return Contexts(self.tokens, *columns)

    @cached_property
    def head(self) -> np.ndarray:
        """The token that inflects."""
        return self.window(0)[:, 0]

    def at(self, places: np.ndarray) -> np.ndarray:
        """The positions of some compiled places in the sentence; -1 where there is none."""
        return positions_at(self.tokens, self.first, self.last, places)

    def window(self, reach: int, within_sentence: bool = True) -> np.ndarray:
        """The positions from -`reach` to `reach`, with a multiword as one; -1 past the edge."""
        places = window_places(reach)
        return positions_at(self.tokens, self.first, self.last, places, within_sentence)

    def sequence(self, layer: str, reach: int) -> np.ndarray:
        """A layer's values in a window of the sentence; 0 past its edge."""
        return self.tokens.symbols[self.window(reach), LAYERS.index(layer)]
