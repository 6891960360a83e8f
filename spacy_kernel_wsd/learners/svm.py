"""The first paper's word expert: a support vector machine."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC, LinearSVC

from .experts import UNSEEN, ExpertLearner
from .word_problem import Solution, WordProblem


@dataclass(frozen=True, kw_only=True)
class Svm(ExpertLearner):
    """Each sense against the rest, so that scores can be added to those of other components."""

    C: float = 1.0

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
    for sense in _contested(labels):
        machine = SVC(C=C, kernel="precomputed").fit(gram, labels[:, sense])
        dual[machine.support_, sense], bias[sense] = machine.dual_coef_[0], machine.intercept_[0]
    return Solution(bias, dual)


def _default_bias(labels: np.ndarray) -> np.ndarray:
    return np.where(labels.any(axis=0), 1.0, UNSEEN)


def _contested(labels: np.ndarray) -> np.ndarray:
    return (labels.any(axis=0) & ~labels.all(axis=0)).nonzero()[0]
