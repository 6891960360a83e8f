"""Many SVM runs on one set of examples, computing each word's Gram matrices once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import changes
from ...kernels.base import FeatureKernel, Kernel, Resources
from ...kernels.sequences import ProximitySubsequences
from ..examples import Examples
from .svm import solve_svm
from .word_problem import WordProblem


class Term(NamedTuple):
    """One kernel of a sum."""

    kernel: Kernel
    resources: Resources
    weight: float = 1.0

    @property
    def identity(self) -> tuple:
        """Equal for terms with the same Gram matrix: the settings, and the resources they name."""
        settings = repr(self.kernel)
        named = [id(each) for name, each in self.resources.items() if repr(name) in settings]
        return settings, *named


class Trial(NamedTuple):
    terms: Sequence[Term]
    C: float
    train: np.ndarray
    """Whether it learns from each example."""
    test: np.ndarray


def run_trials(examples: Examples, trials: Sequence[Trial]) -> np.ndarray:
    """The sense that each trial gives each example; -1 if it is not tested or has no expert."""
    answers = np.full((len(trials), len(examples)), -1, np.int32)
    used = np.any([trial.train | trial.test for trial in trials], axis=0).nonzero()[0]
    used = used[examples.contexts.words[used].argsort(kind="stable")]
    for rows in np.split(used, changes(examples.contexts.words[used]).nonzero()[0])[1:]:
        mine, grams = examples.take(rows), {}
        labels = mine.truth.reshape(len(rows), -1)
        first_sense = examples.inventory.word_starts[mine.contexts.words[0]]
        for trial, answered in zip(trials, answers, strict=True):
            train, test = trial.train[rows], trial.test[rows]
            if not (train.any() and test.any()):
                continue
            gram = np.zeros((len(rows), len(rows)))
            for term in trial.terms:
                if term.identity not in grams:
                    grams[term.identity] = unit_gram(mine, term)
                gram += term.weight * grams[term.identity]
            solution = solve_svm(gram[np.ix_(train, train)], labels[train], trial.C)
            scores = gram[np.ix_(test, train)] @ solution.dual + solution.bias
            answered[rows[test]] = first_sense + scores.argmax(axis=1)
    return answers


def unit_gram(examples: Examples, term: Term) -> np.ndarray:
    """A kernel's normalised Gram matrix."""
    kernel, features = term.kernel, {}
    # From length 3, the recursion is cheaper than the domains ** length features.
    too_wide = isinstance(kernel, ProximitySubsequences) and kernel.length > 2
    if isinstance(kernel, FeatureKernel) and not too_wide:
        features["only"] = kernel.unit_features(examples.contexts, term.resources)
    equipped = replace(examples, kernels={"only": kernel}, resources=term.resources)
    return WordProblem(equipped, {"only": 1.0}, features).kernel_gram("only")
