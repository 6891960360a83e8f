"""Kernel ridge regression, which learns how a context departs from the word's average."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ...kernels.base import check_setting
from .learner import ExpertLearner
from .word_problem import Solution, WordProblem

_MAX_STEPS = 60


@dataclass(frozen=True, kw_only=True)
class Ridge(ExpertLearner):
    alpha: float = 1.0
    """The strength of regularisation."""
    centre: bool = True
    """Whether to centre the kernel on the word's examples, so that the bias is not shrunk."""
    average: float = 1.0
    """How much of each sense's share of the examples goes into its bias."""
    scepticism: float = 0.0
    """Where a word has definitions too, that is halved until so many examples have another sense
    than the commonest. A few examples say little of how common their senses are."""

    def __post_init__(self) -> None:
        check_setting(self.alpha > 0, "alpha is above 0", self.alpha)

    def solve(self, problem: WordProblem) -> Solution:
        labels, natural = problem.labels.astype(np.float64), problem.examples.natural
        shares = labels[natural].sum(axis=0) / max(natural.sum(), 1)
        residuals = labels - shares
        if problem.prefers_features:
            dual = self._iterate(problem, residuals)
            offset = _gram_times(problem, dual).mean(axis=0)
        else:
            gram = problem.gram()
            means = gram.mean(axis=0)
            if self.centre:
                gram += means.mean() - means - means[:, None]
            gram.flat[:: len(gram) + 1] += self.alpha
            dual = np.linalg.solve(gram, residuals)
            dual -= dual.mean(axis=0) * self.centre
            offset = means @ dual
        average = self.average
        if self.scepticism and problem.examples.defined[problem.examples.first_labels[0]]:
            varied = natural.sum() * (1 - shares.max())
            average *= varied / (varied + self.scepticism)
        return Solution(average * shares - offset * self.centre, dual)

    def _iterate(self, problem: WordProblem, residuals: np.ndarray) -> np.ndarray:
        """Conjugate gradients for all the senses at once, in time linear in the examples."""

        def centred(columns: np.ndarray) -> np.ndarray:
            return columns - columns.mean(axis=0) * self.centre

        def apply(flat: np.ndarray) -> np.ndarray:
            dual = flat.reshape(residuals.shape)
            return (centred(_gram_times(problem, centred(dual))) + self.alpha * dual).ravel()

        system = LinearOperator((residuals.size, residuals.size), apply, dtype=np.float64)
        dual, _ = cg(system, centred(residuals).ravel(), rtol=1e-3, maxiter=_MAX_STEPS)
        return centred(dual.reshape(residuals.shape))


def _gram_times(problem: WordProblem, dual: np.ndarray) -> np.ndarray:
    """Multiply by the Gram matrix without forming it."""
    solution, blocks = Solution(np.zeros(0), dual), problem.blocks.items()
    return np.sum([block.matrix @ problem.fold(solution, name) for name, block in blocks], axis=0)
