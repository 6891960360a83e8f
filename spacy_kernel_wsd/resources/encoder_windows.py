"""Tokens as an encoder's word pieces, in windows that are short enough to encode."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import expand
from ..contexts.spellings import plain
from ..contexts.tokens import Tokens

WINDOW = 126
"""The most pieces in a window, apart from the encoder's own marks at its two ends."""
_OVERLAP = 24


@dataclass(frozen=True, eq=False)
class Windows:
    """Each piece takes its vector from one window, which never leaves its document."""

    ids: np.ndarray
    token_starts: np.ndarray
    token_ends: np.ndarray
    """Each token's pieces. Neighbours may share one, and an invisible character has none."""
    kept: np.ndarray
    """The first piece that takes its vector from each window, followed by the total."""
    seen: np.ndarray
    """The start and end of all that each window reads."""
    capitals: np.ndarray
    opens_sentence: np.ndarray
    """For each piece."""

    @classmethod
    def of(cls, tokens: Tokens, tokenizer: Any, fill: int = WINDOW) -> "Windows":
        """Whole sentences share a window of up to `fill` pieces."""
        ids: list[int] = []
        capitals = [np.zeros(0, bool)]
        token_starts, token_ends = np.zeros((2, len(tokens)), np.int64)
        rows: list[tuple[int, int, int]] = []
        for first, end in pairwise(np.unique(tokens.doc_starts).tolist()):
            words, spaces = list(map(_plain, tokens.spellings[first:end])), tokens.spaces[first:end]
            text = "".join(
                word + " " * gap for word, gap in zip(words, spaces.tolist(), strict=True)
            )
            pieces = tokenizer.encode(text, add_special_tokens=False)
            opens, closes = np.array(pieces.offsets, np.int64).reshape(-1, 2).T
            lengths = np.array([len(word) for word in words])
            stops = (lengths + spaces).cumsum() - spaces
            token_starts[first:end] = len(ids) + closes.searchsorted(stops - lengths, "right")
            token_ends[first:end] = len(ids) + opens.searchsorted(stops)
            openers = np.diff(tokens.sentences[first:end]).nonzero()[0] + first + 1
            rows += _pack([len(ids), *token_starts[openers].tolist(), len(ids) + len(pieces)], fill)
            capitals.append(capital_pieces(text, opens, closes))
            ids += pieces.ids
        table = np.array(rows, np.int64).reshape(-1, 3)
        kept = np.append(table[:, 0], len(ids))
        numbers = np.array(ids, np.int64)
        opens_sentence = np.zeros(len(ids) + 1, bool)
        opens_sentence[token_starts[tokens.sentence_starts[:-1]]] = True
        flags = np.concatenate(capitals), opens_sentence
        return cls(numbers, token_starts, token_ends, kept, table[:, 1:], *flags)

    def __len__(self) -> int:
        return len(self.seen)

    def locate(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each piece of some runs of tokens: its run, its number, and its window."""
        starts = self.token_starts[first]
        runs, pieces = expand(starts, np.maximum(starts, self.token_ends[last]))
        return runs, pieces, self.kept.searchsorted(pieces, "right") - 1

    def places(self, pieces: np.ndarray, windows: np.ndarray | int) -> np.ndarray:
        """Where some pieces are in what their windows read."""
        return pieces - self.seen[windows, 0] + 1


def capital_pieces(text: str, opens: np.ndarray, closes: np.ndarray) -> np.ndarray:
    """Whether each of some ranges of a text has a capital."""
    before = np.fromiter(map(str.isupper, f" {text}"), bool, len(text) + 1).cumsum()
    return before[closes] > before[opens]


def _plain(word: str) -> str:
    """With plain typography, and the capitals that a cased encoder wants."""
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFC", word)
    return "".join(letter if letter.isupper() else plain(letter) for letter in letters)


def _pack(edges: list[int], fill: int) -> Iterator[tuple[int, int, int]]:
    """Windows of whole sentences, as (first kept, start, end). Too long a sentence has several."""
    opened = edges[0]
    for start, end in pairwise(edges):
        if end - opened > fill and start > opened:
            yield opened, opened, start
            opened = start
        if end - start > WINDOW:
            stride = WINDOW - 2 * _OVERLAP
            for kept in range(start, end, stride):
                yield kept, max(start, kept - _OVERLAP), min(end, kept + stride + _OVERLAP)
            opened = end
    if opened < edges[-1]:
        yield opened, opened, edges[-1]
