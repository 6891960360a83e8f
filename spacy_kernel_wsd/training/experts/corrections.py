"""Correct a dictionary's model from a few examples, without the corpus that it was trained on."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from ...model.batch import softmax
from ...model.components.corrections import Corrections
from ...model.model import Model
from ..calibration import HeldOut, assign_folds, scores_of
from ..examples import Examples
from .learner import ExpertLearner
from .word_problem import Solution, WordProblem

_MAX_STEPS = 100


@dataclass(frozen=True, kw_only=True)
class _Corrector(ExpertLearner):
    """A softmax regression that starts from the model's scores, and so moves where they err."""

    model: Model
    alpha: float = 0.03
    """The strength of regularisation, for kernels whose weights sum to 1."""

    def solve(self, problem: WordProblem) -> Solution:
        matrix, labels = problem.matrix(), problem.labels
        given = self.model.scores(problem.examples.contexts).reshape(labels.shape)
        shape = matrix.shape[1], labels.shape[1]
        alpha = self.alpha * sum(problem.weights.values())

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            scores = given + matrix @ flat.reshape(shape)
            right = np.where(labels, scores, -np.inf)
            total, right_total = (logsumexp(each, 1, keepdims=True) for each in (scores, right))
            errors = np.exp(scores - total) - np.exp(right - right_total)
            value = (total - right_total).sum() + alpha / 2 * flat @ flat
            return value, (matrix.T @ errors).ravel() + alpha * flat

        options = {"maxiter": _MAX_STEPS, "maxcor": 5, "ftol": 1e-5}
        start = np.zeros(shape).ravel()
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
        return Solution(np.zeros(shape[1]), primal=found.x.reshape(shape))


def correct(
    model: Model, examples: Examples, like: ExpertLearner, folds: int, rounds: int
) -> tuple[Model, HeldOut | None]:
    """The model with one more component, which uses the kernels of the learner `like`."""
    learner = _Corrector(model=model, kernels=like.kernels, min_examples=like.min_examples)
    parts = dict(examples.kernels), dict(examples.resources)
    component = Corrections(np.unique(examples.contexts.words), learner.fit(examples), *parts)
    name = "corrections"
    while name in model.components:
        name = f"further {name}"
    components, weights = model.components | {name: component}, model.weights | {name: 1.0}
    corrected = replace(model, components=components, weights=weights)
    assigned = assign_folds(examples, folds)
    held = examples.take(assigned < rounds)
    if not len(held) or not assigned.any():
        return corrected, None
    scores, pair_folds = model.scores(held.contexts), assigned[assigned < rounds][held.pairs[0]]
    for fold in np.unique(pair_folds):
        experts = learner.fit(examples.take(assigned != fold))
        scores[pair_folds == fold] += scores_of(experts, examples.take(assigned == fold))
    return corrected, HeldOut(held, softmax(scores, held.pairs[0]))
