"""Storing predictions on Docs, without making a Token object for each."""

from collections.abc import Sequence
from itertools import pairwise, repeat

import numpy as np
from spacy.tokens import Doc

from ..contexts.tokens import Tokens
from ..inventory.sense import Sense
from ..inventory.table import WORDNET, Inventory
from ..model.layering import covered
from ..model.model import Predictions
from .attributes import CANDIDATES, PARTS, SCORE, SENSE, STORED, WORD, user_data


def clear(doc: Doc) -> None:
    stored = user_data(doc)
    for key in [key for key in stored if _is_ours(key)]:
        del stored[key]


def tagged_already(docs: Sequence[Doc], tokens: Tokens) -> np.ndarray:
    places = zip(tokens.docs.tolist(), tokens.offsets.tolist(), strict=True)
    senses = (user_data(docs[doc]).get(("._.", SENSE, start, None)) for doc, start in places)
    return np.array([sense is not None for sense in senses], bool)


def declare(doc: Doc, n_best: int) -> None:
    """`Doc.to_json` refuses an attribute that no token has, so give the first an empty value."""
    if len(doc):
        user_data(doc).setdefault(("._.", SENSE, 0, None), None)
        user_data(doc).setdefault(("._.", SCORE, 0, None), None)
        if n_best:
            user_data(doc).setdefault(("._.", CANDIDATES, 0, None), [])


def write(
    docs: Sequence[Doc],
    predictions: Predictions,
    inventory: Inventory,
    min_score: float,
    n_best: int,
) -> None:
    best = predictions.best
    scores = np.minimum(predictions.probabilities[best], 1)
    sure = (scores >= min_score).nonzero()[0]
    contexts = predictions.targets.contexts.take(predictions.readings[best[sure]])
    tokens = contexts.tokens
    owners, positions = covered(contexts)
    order = positions.argsort()
    owners, positions = owners[order], positions[order]
    expressions = sure[owners]

    keys, senses = inventory.keys.items, predictions.senses[best[expressions]].tolist()
    columns: dict[str, list] = {
        SENSE: [keys[sense] for sense in senses],
        SCORE: scores[expressions].tolist(),
    }
    if n_best:
        ranked = predictions.ranked(n_best)
        columns[CANDIDATES] = [
            [[keys[sense], probability] for sense, probability in ranked[expression]]
            for expression in expressions.tolist()
        ]
    if inventory.name != WORDNET:
        views = (Sense(inventory, row) for row in set(senses))
        words = {view.row: (view.lemma, view.pos, view.definition) for view in views}
        columns[WORD] = [words[sense] for sense in senses]
    _store(docs, tokens, positions, columns)

    joined = ((contexts.last > contexts.first) | (contexts.particle >= 0))[owners]
    if joined.any():
        owners, positions = owners[joined], positions[joined]
        first, last, particle = (
            contexts.first[owners],
            contexts.last[owners],
            contexts.particle[owners],
        )
        edges = [
            tokens.offsets[first],
            tokens.ends[last],
            tokens.offsets[particle],
            tokens.ends[particle],
        ]
        rows = zip(
            *(np.array(edges) - tokens.offsets[positions]).tolist(),
            (particle >= 0).tolist(),
            strict=True,
        )
        parts = [((a, b), (c, d)) if split else ((a, b),) for a, b, c, d, split in rows]
        _store(docs, tokens, positions, {PARTS: parts})


def _store(
    docs: Sequence[Doc], tokens: Tokens, positions: np.ndarray, columns: dict[str, list]
) -> None:
    offsets, bounds = tokens.offsets[positions].tolist(), positions.searchsorted(tokens.doc_starts)
    for doc, (start, end) in zip(docs, pairwise(bounds.tolist()), strict=True):
        for name, values in columns.items() if end > start else ():
            keys = zip(repeat("._."), repeat(name), offsets[start:end], repeat(None))
            user_data(doc).update(zip(keys, values[start:end], strict=True))


def _is_ours(key: object) -> bool:
    # A span's attribute of the same name has an end offset.
    return (
        isinstance(key, tuple)
        and key[:1] == ("._.",)
        and key[1] in STORED
        and key[3] is None
        and key[2] is not None
    )
