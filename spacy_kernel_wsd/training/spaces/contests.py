"""One sense against its rivals: how its examples and its definition become a contest."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ...contexts.spellings import LOWER, TITLE, UPPER
from ...inventory.pos import ANY
from ...model.rivals import CAPITAL, UNTOLD


class Gate(NamedTuple):
    """Two logistic regressions for "this sense, or another". In fitting, each sense in turn was
    the only known one, and its uses weighed as much as the rest.

    English's for examples was fitted on the Senseval-3 training set. In a third of the trials,
    WordNet's senses that meant the same were removed. Definitions must not be in WordNet's words,
    so theirs was fitted on model-written entries, and on that set's nouns as the contextual tier
    labels them with Wiktionary's senses.
    """

    sharpness: tuple[float, ...]
    """For each space, the factor on the scores of senses."""
    like: tuple[float, ...]
    alike: tuple[float, ...]
    """For each space, the weights of the likeness to the examples, and of theirs to each other."""
    by_examples: tuple[float, ...]
    """Those of the four columns of `evidence`, and of the trust in the examples; and a bias."""
    by_definition: tuple[float, ...]
    """The same four, the definition's score, the rivals' share that it claims; and a bias."""


SHARED = Gate(
    *((0.5,), (13.0,), (-4.6,)),
    by_examples=(2.54, -1.41, -1.45, 0.95, -0.76, -0.02),
    by_definition=(1.23, 0.45, -0.11, -0.79, 1.34, 1.34, -0.1),
)
WITH_ENCODER = Gate(
    *((0.3, 12.0), (9.39, 9.64), (-1.37, -2.36)),
    by_examples=(1.23, 0.5, 0.11, -0.67, -4.69, 1.93),
    by_definition=(0.78, 0.53, 0.07, -0.65, 1.42, 1.13, -3.3),
)
_SCEPTICISM = 2.0
"""How many examples a definition is worth, and how many earn half the trust."""
# Log odds. A glossary is mostly right about its owner's texts.
_BENEFIT, _OTHER_CLASS, _CERTAIN = 0.3, -2.0, 10.0
_CASE, _NAME, _SHOUT, _SAME_ABBREVIATION, _CODE_NAME = 2.5, 1.0, 1.5, 4.0, 1.4


class Field(NamedTuple):
    """A word's rivals in one part of speech."""

    pos: int
    senses: np.ndarray
    """Their rows in WordNet, or -1 for a base's own senses."""
    rows: np.ndarray
    """Their rows among the vectors."""
    shares: np.ndarray
    in_lower_case: float
    """The share of those that are written without a capital."""


class Contender(NamedTuple):
    contexts: list[np.ndarray]
    """Its examples' vectors in each space, if it has any."""
    classes: np.ndarray
    """The parts of speech of its examples, or else of its definition."""
    definition: np.ndarray | None
    links: sparse.csr_array
    shape: int


class Contest(NamedTuple):
    """As in `Rivals`."""

    own: np.ndarray
    standings: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray


def contest(gate: Gate, sense: Contender, field: Field, rivals: np.ndarray) -> Contest:
    """The vectors of rivals and definitions end in a bias."""
    shares = field.shares
    # Each has its worth; the sense's vector, own shares and claims; and the weights.
    views: list[tuple] = []
    if sense.contexts:
        size, centres = len(sense.classes), [each.mean(axis=0) for each in sense.contexts]
        scores = np.hstack(sense.contexts) @ rivals[:, :-1].T + rivals[:, -1] + np.log(shares)
        used, trust = softmax(scores, axis=1).mean(axis=0), size / (size + _SCEPTICISM)
        *weights, trusted, bias = gate.by_examples
        bias += trusted * trust + np.dot(gate.alike, [each @ each - 1 / size for each in centres])
        parts = [like * trust * each for like, each in zip(gate.like, centres, strict=True)]
        claims = used / shares / (used / shares).max()
        views.append((size, np.hstack([*parts, bias]), used, claims, weights))
    if sense.definition is not None:
        claims = sense.links[:, field.senses].toarray()[0] * (field.senses >= 0)
        *weights, fits, listed, bias = gate.by_definition
        vector = fits * sense.definition
        vector[-1] += listed * (claims @ shares) + bias + _BENEFIT
        used = softmax(np.log(shares * (claims + 0.02)))
        views.append((_SCEPTICISM, vector, used, claims, weights))
    if not views:
        # Nothing is known of the sense, so any use may be its.
        vector = np.append(np.zeros(rivals.shape[1] - 1), _CERTAIN)
        views.append((1, vector, shares, shares * 0, np.zeros(4)))
    worth, *columns = zip(*views, strict=True)
    vector, used, claims, mixed = (np.average(each, 0, worth) for each in columns)

    in_class = np.mean(np.isin(sense.classes, (field.pos, ANY)) | (field.pos == ANY))
    cases = [0.0, 0.0, -_NAME, 0.0]
    if sense.shape != LOWER:
        cases = [0, -_CASE, _CASE * field.in_lower_case, -_SHOUT * (sense.shape == UPPER)]
    if sense.shape == UPPER and len(shares) == 1:
        # An abbreviation with one known meaning nearly always has it in a glossary too.
        cases[CAPITAL] += _SAME_ABBREVIATION
    if sense.shape == TITLE and sense.definition is not None:
        # Most sentences about a project called Titan say nothing of what it is, nor of the moon.
        benefit = _CODE_NAME * (1 - claims.sum()).clip(0) * _SCEPTICISM / sum(worth)
        cases[CAPITAL] += benefit
        cases[UNTOLD] += benefit * (1 - field.in_lower_case)
    offsets = vector[-1] + _OTHER_CLASS * max(1 - 4 * in_class, 0) + np.array(cases)
    return Contest(vector[:-1], np.column_stack([shares, used, claims]), mixed, offsets)
