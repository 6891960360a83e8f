"""Learn which readings of a text are meant, from documents in which every sense is marked."""

from collections.abc import Iterable, Sequence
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

_TEMPLATES = """kind, kind routes tag, kind tag last_tag, kind routes fits classes,
kind tag before_tag, kind last_tag after_tag, kind tag casing shape opens,
kind casing shape before_shape after_shape, kind tag before, kind last_tag after,
kind fits ending, kind end after_tag, kind end last_tag, kind gap_tag last_tag,
kind gap_tag gap_end_tag after_tag, kind tag verb_tag verb_gap,
word split, word split tag, word form, word split last_tag, word split after_tag,
word split after, word before_tag, word before, word shape opens, word verb_tag verb_gap,
word verb_tag after_tag, kind sort, sort casing case, sort casing case tag, sort case entity,
kind casing entity, sort case before_case after_case, kind sort case last_case, sort case before,
sort case after, kind sort case after_tag, kind routes case length, kind case tag, word case,
word entity, word case after_tag, form pos before_tag, pos tag before_tag after_tag case,
share, share fits case, share pos tag, pos split gap_end_tag last_tag after_tag,
kind end after, kind end object"""
_SORTS = {"noun.person": 1, "noun.location": 2, "noun.object": 2, "noun.group": 3, "adj.pert": 4}
_SHARES = np.array([0.001, 0.02, 0.08, 0.25, 0.5, 0.75, 0.92])
_C = 0.2
_SMALLEST_WEIGHT = 0.04


def plain_finder(
    inventory: Inventory, analyser: Analyser, forms: Iterable[tuple[str, int]] = ()
) -> Finder:
    """A finder that takes every match."""
    share = inventory.capitalised_share
    casing = np.select([share == 0, share < 1], [COMMON, MIXED], NAME)
    names = inventory.capitalised.nonzero()[0][::-1]
    kinds = 8 * inventory.added_words.astype(np.uint8)
    sorts = [_SORTS.get(inventory.supersenses[synset], 5) for synset in inventory.synsets[names]]
    kinds[inventory.sense_words[names]] += np.array(sorts, np.uint8)
    # In the upper bits, roughly what share of its spelling's uses each word has; 0 if unknown.
    _, spellings = np.unique(inventory.lemmas.items, return_inverse=True)
    uses = np.bincount(inventory.sense_words, inventory.frequencies)
    totals = np.bincount(spellings, uses)[spellings]
    steps = 1 + _SHARES.searchsorted(uses / np.maximum(totals, 1e-9))
    kinds += 16 * (steps * (totals > 0)).astype(np.uint8)
    return Finder(Lexicon.build(inventory, analyser, forms), casing.astype(np.uint8), kinds)


def learn_finder(
    finder: Finder,
    examples: Examples,
    complete: Sequence[bool],
    marked: np.ndarray,
    nothing: np.ndarray,
) -> Finder:
    """`complete` says which documents are fully marked. `marked` holds the first, last and
    particle positions of all instances, with or without a known sense, and `nothing` says which
    of them are no word at all."""
    plain, gold = replace(finder, weights=None), examples.contexts
    finder = replace(plain, templates=[" ".join(each.split()) for each in _TEMPLATES.split(",")])
    tokens = gold.tokens
    readings, _ = finder.weigh(tokens)
    meant = np.isin(_identities(readings), _identities(gold))
    first, last, _ = marked[:, nothing & (marked[0] >= 0)]
    refused = np.isin(readings.first, expand(first, last + 1)[1])
    rows = (
        refused | _judgeable(readings, meant, examples, np.asarray(complete), marked)
    ).nonzero()[0]
    if len(np.unique(meant[rows])) < 2:
        return plain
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
    # In other documents, a reading is judged only where it competes with a mark.
    competes = np.isin(readings.first, gold.first)
    # SemCor seldom marks a split verb, so its silence counts only against a preposition.
    silent = np.isin(readings.first, gold.first[examples.natural]) & ~meant
    doubtful = (
        silent & (readings.particle >= 0) & (tokens.roles[readings.particle] & PREPOSITION == 0)
    )
    multiwords = np.where(readings.particle >= 0, competes & ~doubtful, in_complete | competes)
    return np.where(
        readings.is_multiword, multiwords, (in_complete | competes) & ~claimed[readings.first]
    )


def _identities(spans: Readings | Contexts) -> np.ndarray:
    """Without the particle, since SemCor marks only the verb of a split multiword."""
    words, first, last = (each.astype(np.uint64) for each in (spans.words, spans.first, spans.last))
    return mix(mix(words, first), last)
