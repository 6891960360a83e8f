"""Storing predictions on Docs, without making a Token object for each."""

from collections.abc import Sequence
from itertools import pairwise, product, repeat

import numpy as np
from spacy.tokens import Doc

from ..compiled import compiled
from ..contexts.tokens import Tokens
from ..inventory.describing import outlines
from ..inventory.table import Inventory
from ..model.model import Model
from ..model.view import Predictions
from .stored import CANDIDATES, INVENTORY, NOTES, PARTS, SCORE, SENSE, STORED, WORD, user_data


def tagged_already(docs: Sequence[Doc], tokens: Tokens) -> np.ndarray:
    if not any(map(user_data, docs)):
        return np.zeros(len(tokens), bool)
    places = zip(tokens.docs.tolist(), tokens.offsets.tolist(), strict=True)
    senses = (user_data(docs[doc]).get(("._.", SENSE, start, None)) for doc, start in places)
    return np.array([sense is not None for sense in senses], bool)


def clear(docs: Sequence[Doc], tokens: Tokens, positions: np.ndarray) -> None:
    """Remove the senses of some tokens, and of the whole multiwords that they belong to."""
    for position in positions.tolist():
        doc, start = tokens.docs[position], int(tokens.offsets[position])
        stored, (first, end) = user_data(docs[doc]), tokens.doc_starts[doc : doc + 2]
        starts, offsets = [start], tokens.offsets[first:end]
        for part in stored.get(("._.", PARTS, start, None)) or ():
            starts += offsets[slice(*offsets.searchsorted(np.add(start, part)))].tolist()
        for key in product(["._."], STORED + NOTES, starts, [None]):
            stored.pop(key, None)


def declare(doc: Doc, model: Model) -> None:
    """`Doc.to_json` refuses an attribute that no token has, so give the first an empty value."""
    values = {CANDIDATES: [], INVENTORY: model.layers[-1].inventory.name}
    for name in STORED:
        user_data(doc).setdefault(("._.", name, 0 if len(doc) else None, None), values.get(name))


def write(
    docs: Sequence[Doc],
    predictions: Predictions,
    inventory: Inventory,
    min_score: float,
    n_best: int,
) -> None:
    contexts, best = predictions.targets.contexts, predictions.best
    scores, tokens = np.minimum(predictions.probabilities[best], 1), contexts.tokens
    sure = (scores >= min_score) & ~predictions.declined
    runs = predictions.readings[best], contexts.first, contexts.last, contexts.particle
    positions, expressions, joined, edges = _words(sure, *runs, tokens.offsets, tokens.ends)

    rows, keys = predictions.senses[best[expressions]], inventory.keys
    columns: dict[str, list] = {
        SENSE: keys.take(rows),
        SCORE: scores[expressions].tolist(),
    }
    if n_best:
        ranked = predictions.ranked(n_best, keys.take)
        columns[CANDIDATES] = candidates = [ranked[each] for each in expressions.tolist()]
        # Each word of a multiword has lists of its own.
        for at in positions.searchsorted(joined).tolist():
            candidates[at] = list(map(list, candidates[at]))
    _store(docs, tokens, positions, columns)

    foreign = (inventory.added[rows] | (not inventory.is_wordnet)).nonzero()[0]
    if senses := rows[foreign].tolist():
        words = outlines(inventory, np.unique(senses))
        columns = {WORD: [words[row] for row in senses], INVENTORY: [inventory.name] * len(senses)}
        _store(docs, tokens, positions[foreign], columns)

    if len(joined):
        parts = [((a, b), (c, d)) if c < d else ((a, b),) for a, b, c, d in edges.tolist()]
        _store(docs, tokens, joined, {PARTS: parts})


@compiled
def _words(
    sure: np.ndarray,
    readings: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    particle: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The positions of the sure expressions' words, and their expressions. Then those that are in
    multiwords, with the edges of the run and of any particle, counted from the word's start."""
    owners = np.full(len(starts), -1)
    for expression, reading in enumerate(readings):
        if sure[expression]:
            for at in range(first[reading], last[reading] + 1):
                owners[at] = expression
            owners[max(last[reading], particle[reading])] = expression
    found, edges = np.empty((3, len(starts)), np.int64), np.empty((len(starts), 4), np.int64)
    count = joined = 0
    for at in range(len(starts)):
        if owners[at] >= 0:
            found[0, count], found[1, count], count = at, owners[at], count + 1
            reading = readings[owners[at]]
            opening, closing, end = first[reading], last[reading], particle[reading]
            if closing > opening or end >= 0:
                spans = starts[opening], ends[closing], starts[end], ends[end] if end >= 0 else 0
                for side in range(4):
                    edges[joined, side] = spans[side] - starts[at]
                found[2, joined], joined = at, joined + 1
    return found[0, :count], found[1, :count], found[2, :joined], edges[:joined]


def _store(
    docs: Sequence[Doc], tokens: Tokens, positions: np.ndarray, columns: dict[str, list]
) -> None:
    offsets, bounds = tokens.offsets[positions].tolist(), positions.searchsorted(tokens.doc_starts)
    for doc, (start, end) in zip(docs, pairwise(bounds.tolist()), strict=True):
        for name, values in columns.items() if end > start else ():
            keys = zip(repeat("._."), repeat(name), offsets[start:end], repeat(None))
            user_data(doc).update(zip(keys, values[start:end], strict=True))
