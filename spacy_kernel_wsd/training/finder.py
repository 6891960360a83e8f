"""Learn which readings of a text are meant, from documents in which every sense is marked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..arrays import expand
from ..contexts.analyser import Analyser
from ..contexts.features import FeatureTable, Vectors, mix
from ..contexts.finder import COMMON, MIXED, NAME, Finder
from ..contexts.language import PREPOSITION
from ..contexts.lexicon import Lexicon
from ..contexts.targets import Contexts
from ..contexts.tokens import Readings
from ..inventory.table import Inventory
from .examples import Examples
from .matrices import chunks_of, compact, stack

_C = 0.2
_SMALLEST_WEIGHT = 0.04


def plain_finder(inventory: Inventory, analyser: Analyser) -> Finder:
    """A finder that takes every match."""
    share = inventory.capitalised_share
    casing = np.select([share == 0, share < 1], [COMMON, MIXED], NAME)
    return Finder(Lexicon.build(inventory, analyser), casing.astype(np.uint8))


def learn_finder(examples: Examples, complete: Sequence[bool], marked: np.ndarray) -> Finder:
    """`complete` says which documents are fully marked. `marked` holds the first, last and
    particle positions of all instances, with or without a known sense."""
    finder, gold = plain_finder(examples.inventory, examples.analyser), examples.contexts
    tokens = gold.tokens
    readings, _ = finder.weigh(tokens)
    meant = np.isin(_identities(readings), _identities(gold))
    rows = _judgeable(readings, meant, examples, np.asarray(complete), marked).nonzero()[0]
    if len(np.unique(meant[rows])) < 2:
        return finder
    chunks = [finder.features(tokens, readings.take(chunk)) for chunk in chunks_of(rows)]
    keys, matrix = compact(stack(chunks), min_count=2)
    regression = LogisticRegression(C=_C, solver="liblinear", dual=True, fit_intercept=False)
    weights = regression.set_params(tol=0.1, random_state=0).fit(matrix, meant[rows]).coef_[0]
    kept = np.abs(weights) >= _SMALLEST_WEIGHT
    # Coarse steps compress well, and cost nothing in a sum of some thirty weights.
    rounded = Vectors.of(np.round(weights[kept, None] * 32) / 32, 1)
    return replace(finder, weights=FeatureTable(keys[kept], rounded))


def _judgeable(
    readings: Readings,
    meant: np.ndarray,
    examples: Examples,
    complete: np.ndarray,
    marked: np.ndarray,
) -> np.ndarray:
    """The readings that the marks show to be either right or wrong."""
    gold, tokens = examples.contexts, examples.contexts.tokens
    in_complete = complete[tokens.docs[readings.first]]
    # A single word is judged only where no multiword has claimed it and its own sense is known.
    first, last, particle = marked[:, marked[0] >= 0]
    claimed = np.zeros(len(tokens) + 1, bool)
    claimed[expand(first, last + 1)[1]] = claimed[particle] = True
    claimed[gold.first[(gold.first == gold.last) & (gold.particle < 0)]] = False
    # In other documents, a multiword is judged only where it competes with a mark.
    competes = np.isin(readings.first, gold.first)
    # SemCor seldom marks a split verb, so its silence counts only against a preposition.
    silent = np.isin(readings.first, gold.first[examples.natural]) & ~meant
    doubtful = (
        silent & (readings.particle >= 0) & (tokens.roles[readings.particle] & PREPOSITION == 0)
    )
    multiwords = np.where(readings.particle >= 0, competes & ~doubtful, in_complete | competes)
    return np.where(readings.is_multiword, multiwords, in_complete & ~claimed[readings.first])


def _identities(spans: Readings | Contexts) -> np.ndarray:
    """Without the particle, since SemCor marks only the verb of a split multiword."""
    words, first, last = (each.astype(np.uint64) for each in (spans.words, spans.first, spans.last))
    return mix(mix(words, first), last)
