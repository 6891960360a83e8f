"""Texts as word pieces, packed into rows of one width so that nothing is spent on padding."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from spacy_kernel_wsd.resources.encoder_windows import WINDOW, capital_pieces

SENTENCE_PIECES = WINDOW + 2
_MARGIN = 8

Parts = tuple[tuple[int, int], ...]


class Marked(NamedTuple):
    text: str
    words: Sequence[Parts]
    """The character ranges of each word that needs a vector."""


class Window(NamedTuple):
    """A text or, of a long one, a stretch; with the encoder's marks at its ends."""

    ids: np.ndarray
    capitals: np.ndarray
    words: dict[int, np.ndarray]
    """The pieces of some of the text's words, by their number."""


class Packed(NamedTuple):
    inputs: np.ndarray
    """Ids, capitals and positions: [3, rows, width]. Position 0 starts another window."""
    words: list[np.ndarray]
    """For each word of each window in turn, its pieces' places in the flattened rows."""


def windows(tokenizer: Tokenizer, marked: Marked, limit: int) -> Iterator[Window]:
    """Windows of at most `limit` pieces, with each word in exactly one."""
    encoding = tokenizer.encode(marked.text)
    opening, *ids, closing = encoding.ids
    offsets = encoding.offsets[1:-1]
    capitals = capital_pieces(marked.text, *np.array(offsets, int).reshape(-1, 2).T)
    pending = {
        # A word of invisible characters has no piece, and makes do with the text's first.
        number: [p for p, (a, b) in enumerate(offsets) for c, d in parts if a < d and c < b] or [0]
        for number, parts in enumerate(marked.words)
    }
    room = limit - 2
    while pending:
        first = min(pieces[0] for pieces in pending.values())
        start = max(0, min(first - 2 * _MARGIN, len(ids) - room))
        end = start + room
        reach = end if end >= len(ids) else end - _MARGIN
        inside = [n for n, pieces in pending.items() if pieces[-1] < reach or pieces[0] == first]
        yield Window(
            np.array([opening, *ids[start:end], closing]),
            np.array([False, *capitals[start:end], False]),
            {n: np.array([p - start + 1 for p in pending.pop(n) if p < end]) for n in inside},
        )


def pack(batch: Sequence[Window], width: int) -> Packed:
    """The longest window first, each into the first row that has room."""
    inputs = np.zeros((3, len(batch), width), np.int64)
    used, starts = np.zeros(len(batch), int), {}
    for number in sorted(range(len(batch)), key=lambda number: -len(batch[number].ids)):
        ids, capitals, _ = batch[number]
        row = int(np.argmax(used + len(ids) <= width))
        inputs[:, row, used[row] : used[row] + len(ids)] = ids, capitals, np.arange(len(ids))
        starts[number] = row * width + used[row]
        used[row] += len(ids)
    words = [starts[n] + pieces for n, each in enumerate(batch) for pieces in each.words.values()]
    return Packed(inputs[:, : np.count_nonzero(used)], words)


def word_vectors(
    tokenizer: Tokenizer,
    texts: Sequence[Marked],
    limit: int,
    encode: Callable[[Packed], np.ndarray],
    batch_pieces: int = 2048,
) -> np.ndarray:
    """A row for each word of each text. `encode` gives those of one batch."""
    batches: list[list[Window]] = [[]]
    order, words, pieces = [], 0, 0
    for marked in texts:
        for window in windows(tokenizer, marked, limit):
            if pieces + len(window.ids) > batch_pieces:
                batches.append([])
                pieces = 0
            batches[-1].append(window)
            pieces += len(window.ids)
            order += [words + number for number in window.words]
        words += len(marked.words)
    return np.concatenate([encode(pack(batch, limit)) for batch in batches])[np.argsort(order)]
