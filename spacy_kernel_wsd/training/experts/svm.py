"""The first paper's word expert: a support vector machine."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC, LinearSVC

from ...kernels.base import check_setting
from ...model.components.experts import Experts
from ..examples import Examples
from .learner import UNSEEN, ExpertLearner
from .word_problem import Solution, WordProblem


@dataclass(frozen=True, kw_only=True)
class Svm(ExpertLearner):
    """Each sense against the rest, so that scores can be added to those of other components."""

    C: float = 1.0
    max_examples: int | None = None
    """A word with more learns from a random sample of this size."""
    random_sense: bool = False
    """Give a word with no examples a random sense, as the paper does, rather than its first."""

    def __post_init__(self) -> None:
        check_setting(self.C > 0, "C is above 0", self.C)
        valid = self.max_examples is None or self.max_examples > 0
        check_setting(valid, "max_examples is above 0", self.max_examples)

    def fit(self, examples: Examples) -> Experts:
        experts = super().fit(examples.take(self.sample(examples.contexts.words)))
        if not self.random_sense:
            return experts
        inventory, bias = examples.inventory, experts.bias.copy()
        senses = inventory.word_starts[:-1] + np.random.default_rng(0).integers(inventory.polysemy)
        bias[np.delete(senses, examples.contexts.words)] = 1
        return replace(experts, bias=bias)

    def sample(self, words: np.ndarray) -> np.ndarray:
        """Whether it learns from each example, given their words."""
        return random_ranks(words, seed=0) < (self.max_examples or len(words))

    def solve(self, problem: WordProblem) -> Solution:
        if not problem.prefers_features:
            return solve_svm(problem.gram(), problem.labels, self.C)
        matrix, bias = problem.matrix(), _default_bias(problem.labels)
        primal = np.zeros((matrix.shape[1], len(bias)))
        for sense in _contested(problem.labels):
            machine = LinearSVC(C=self.C, loss="hinge", dual=True, tol=0.1, random_state=0)
            machine.fit(matrix, problem.labels[:, sense])
            primal[:, sense], bias[sense] = machine.coef_[0], machine.intercept_[0]
        return Solution(bias, primal=primal)


def solve_svm(gram: np.ndarray, labels: np.ndarray, C: float) -> Solution:
    bias, dual = _default_bias(labels), np.zeros(labels.shape)
    gram = np.ascontiguousarray(gram, np.float64)
    # On problems so small, scikit-learn's checks take longer than the solving.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for sense in _contested(labels):
            machine = SVC(C=C, kernel="precomputed").fit(gram, labels[:, sense])
            dual[machine.support_, sense] = machine.dual_coef_[0]
            bias[sense] = machine.intercept_[0]
    return Solution(bias, dual)


def random_ranks(words: np.ndarray, seed: int) -> np.ndarray:
    """Each example's place in a shuffle of its word's examples."""
    order = np.lexsort((np.random.default_rng(seed).random(len(words)), words))
    return order.argsort() - words[order].searchsorted(words)


def _default_bias(labels: np.ndarray) -> np.ndarray:
    return np.where(labels.any(axis=0), 1.0, UNSEEN)


def _contested(labels: np.ndarray) -> np.ndarray:
    return np.flatnonzero(labels.any(axis=0) & ~labels.all(axis=0))
