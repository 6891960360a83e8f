"""Weigh the components so that probabilities are right on examples that they have not seen."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ..model.batch import Component, softmax
from .examples import Examples, Learner
from .matrices import chunks_of

_TRUST = 2.0
"""How firmly the weights are held near those of the config. It matters only with few examples."""


class HeldOut(NamedTuple):
    """Examples, each with the probabilities that a model fitted without it gave to its pairs."""

    examples: Examples
    probabilities: np.ndarray
    last_fold: tuple[Examples, Mapping[str, Component]] | None = None
    """Some of them, with the components that were fitted without them."""


def assign_folds(examples: Examples, folds: int) -> np.ndarray:
    """A fold for each example, keeping documents whole; -1 for illustrations."""
    docs = examples.docs
    if np.bincount(docs).max() == 1:
        # With one example a document, each sense can be spread evenly.
        docs = np.lexsort((examples.first_labels, ~examples.natural)).argsort()
    return np.where(examples.natural, docs % folds, -1)


def calibrate(
    examples: Examples, learners: Mapping[str, Learner], folds: int, rounds: int
) -> tuple[dict[str, float], HeldOut | None]:
    """Hold out each of the first `rounds` folds in turn, and fit a weight for each component."""
    assigned = assign_folds(examples, folds) if rounds and len(examples) else np.zeros(0, int)
    rows, blocks = [], []
    for fold in np.unique(assigned[(assigned >= 0) & (assigned < rounds)]):
        inside = assigned == fold
        if inside.all():
            continue
        components = [learner.fit(examples.take(~inside)) for learner in learners.values()]
        last_fold = examples.take(inside), dict(zip(learners, components, strict=True))
        rows.append(inside.nonzero()[0])
        blocks.append(np.stack([scores_of(each, examples.take(inside)) for each in components], 1))
    if not rows:
        return {name: float(learner.weight) for name, learner in learners.items()}, None
    return _weigh(learners, examples.take(np.concatenate(rows)), np.vstack(blocks), last_fold)


def calibrate_on(
    held: Examples,
    learners: Mapping[str, Learner],
    components: Mapping[str, Component],
    counts: np.ndarray,
) -> tuple[dict[str, float], HeldOut]:
    """The same on other examples, where components bring along what they learnt elsewhere."""
    scores = np.stack([scores_of(each, held) for each in components.values()], 1)
    return _weigh(learners, held, scores, (held, components), counts)


def _weigh(
    learners: Mapping[str, Learner],
    held: Examples,
    scores: np.ndarray,
    last_fold: tuple[Examples, Mapping[str, Component]],
    counts: np.ndarray | float = 1.0,
) -> tuple[dict[str, float], HeldOut]:
    guess = np.array([learner.weight for learner in learners.values()], float)
    weights = fit_weights(scores, held, guess, counts)
    held_out = HeldOut(held, softmax(scores @ weights, held.pairs[0]), last_fold)
    return dict(zip(learners, weights.tolist(), strict=True)), held_out


def scores_of(component: Component, examples: Examples) -> np.ndarray:
    batches = map(examples.batch, chunks_of(np.arange(len(examples))))
    return np.concatenate([sum(component.terms(batch).values()) for batch in batches])


def fit_weights(
    scores: np.ndarray, examples: Examples, guess: np.ndarray, counts: np.ndarray | float = 1.0
) -> np.ndarray:
    """Maximise the likelihood of the right senses. Weights keep the sign of their guess."""
    targets, truth = examples.pairs[0], examples.truth
    counts = np.broadcast_to(counts, len(examples))

    def loss(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        weights = guess * np.exp(shifts)
        probabilities = softmax(scores @ weights, targets) + 1e-12
        right = np.bincount(targets, probabilities * truth)
        errors = (probabilities - probabilities * truth / right[targets]) * counts[targets]
        value = -np.log(right) @ counts + _TRUST * shifts @ shifts
        return value, (errors @ scores) * weights + 2 * _TRUST * shifts

    bounds = [(-5, 5)] * len(guess)
    return guess * np.exp(minimize(loss, np.zeros(len(guess)), jac=True, bounds=bounds).x)
