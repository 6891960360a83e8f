"""Documents as batches of pieces for the workers, and their results as documents again."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ...files.pieces import pieces
from ...files.streams import Document

BATCH_LENGTH = 80_000
"""In characters: enough to hide the cost of a call, yet quick to the first result."""
_LEAST_LENGTH = 20
"""What an item counts for when it is shorter, so that even empty ones fill a batch."""


class Piece(NamedTuple):
    id: Any
    offset: int
    text: str
    doc: bytes | None = None
    """A ready Doc, from `to_bytes`; a pickled one would bring its whole vocabulary."""


Run = Callable[[Iterator[list[Piece]]], Iterator[list[Any]]]
"""Gives a fragment for each piece of each batch, in order."""


def in_order(documents: Iterable[Document], run: Run) -> Iterator[tuple[Document, Iterator[Any]]]:
    """Each document with its fragments, which must be used up before the next is asked for."""
    owners: deque[tuple[int, Document]] = deque()

    def cut() -> Iterator[Piece]:
        for number, document in enumerate(documents):
            for piece in _pieces_of(document):
                owners.append((number, document))
                yield piece

    fragments = chain.from_iterable(run(batched(cut(), BATCH_LENGTH)))
    owned = ((owners.popleft(), fragment) for fragment in fragments)
    for (_, document), group in groupby(owned, itemgetter(0)):
        yield document, map(itemgetter(1), group)


def batched(items: Iterable[Any], length: int) -> Iterator[list[Any]]:
    """Runs of pieces or documents whose texts together reach `length` characters."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += max(len(item.text), _LEAST_LENGTH)
        if total >= length:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _pieces_of(document: Document) -> Iterable[Piece]:
    if document.doc is not None:
        return [Piece(document.id, 0, document.text, document.doc.to_bytes())]
    return (Piece(document.id, offset, text) for offset, text in pieces(document.text))
