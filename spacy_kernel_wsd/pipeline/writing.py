"""Storing predictions on Docs, without making a Token object for each."""

from collections.abc import Sequence
from itertools import pairwise, product, repeat

import numpy as np
from spacy.tokens import Doc

from ..contexts.tokens import Tokens
from ..inventory.table import Inventory
from ..model.layering import covered
from ..model.model import Model
from ..model.view import Predictions
from .attributes import CANDIDATES, INVENTORY, NOTES, PARTS, SCORE, SENSE, STORED, WORD, user_data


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
    best = predictions.best
    scores = np.minimum(predictions.probabilities[best], 1)
    sure = ((scores >= min_score) & ~predictions.declined).nonzero()[0]
    contexts = predictions.targets.contexts.take(predictions.readings[best[sure]])
    tokens = contexts.tokens
    owners, positions = covered(contexts)
    order = positions.argsort()
    owners, positions = owners[order], positions[order]
    expressions = sure[owners]

    rows = predictions.senses[best[expressions]]
    keys, senses = inventory.keys.items, rows.tolist()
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
    _store(docs, tokens, positions, columns)

    foreign = (inventory.added[rows] | (not inventory.is_wordnet)).nonzero()[0].tolist()
    if len(foreign):
        words = {row: _word(inventory, row) for row in {senses[at] for at in foreign}}
        columns = {
            WORD: [words[senses[at]] for at in foreign],
            INVENTORY: [inventory.name] * len(foreign),
        }
        _store(docs, tokens, positions[foreign], columns)

    split = contexts.particle >= 0
    if len(joined := ((contexts.last > contexts.first) | split)[owners].nonzero()[0]):
        run, positions = contexts.take(owners[joined]), positions[joined]
        starts, ends = tokens.offsets, tokens.ends
        edges = np.array(
            [starts[run.first], ends[run.last], starts[run.particle], ends[run.particle]]
        )
        spans = zip(*(edges - starts[positions]).tolist(), split[owners[joined]], strict=True)
        parts = [((a, b), (c, d)) if is_split else ((a, b),) for a, b, c, d, is_split in spans]
        _store(docs, tokens, positions, {PARTS: parts})


def _store(
    docs: Sequence[Doc], tokens: Tokens, positions: np.ndarray, columns: dict[str, list]
) -> None:
    offsets, bounds = tokens.offsets[positions].tolist(), positions.searchsorted(tokens.doc_starts)
    for doc, (start, end) in zip(docs, pairwise(bounds.tolist()), strict=True):
        for name, values in columns.items() if end > start else ():
            keys = zip(repeat("._."), repeat(name), offsets[start:end], repeat(None))
            user_data(doc).update(zip(keys, values[start:end], strict=True))


def _word(inventory: Inventory, row: int) -> tuple:
    sense = inventory.sense(row)
    return sense.lemma, sense.pos, sense.definition, *[sense.synset_id] * sense.linked
