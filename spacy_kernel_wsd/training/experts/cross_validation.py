"""Choose an SVM's C, and its kernels' settings such as n and λ, by cross-validation."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...kernels.base import FeatureKernel, Kernel, check_setting
from ...kernels.sequences import ProximitySubsequences
from ..calibration import assign_folds
from ..examples import Examples
from .svm import Svm, solve_svm
from .word_problem import WordProblem

log = logging.getLogger(__name__)


class Candidate(NamedTuple):
    kernel: str | None
    """The kernel whose settings these are, or None for the SVM's."""
    settings: dict[str, Any]
    accuracy: float = 0.0


@dataclass(frozen=True, kw_only=True)
class TunedSvm(Svm):
    """C and each kernel are varied in turn, while the rest keep the config's settings.

    One choice serves all the words. A tie goes to the value listed first.
    """

    C_values: Sequence[float] = (1.0, 0.3, 3.0)
    grids: dict[str, dict[str, list[Any]]] = field(default_factory=dict)
    """For each kernel, the values to try: {"coll": {"length": [2, 3], "decay": [0, 0.5]}}."""
    folds: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting(self.folds >= 2, "folds is at least 2", self.folds)
        check_setting(min(self.C_values, default=0) > 0, "C_values are above 0", self.C_values)

    def tune(self, examples: Examples) -> tuple[Svm, dict[str, Kernel]]:
        winners = best_candidates(self.cross_validate(examples))
        for winner in winners:
            log.info("Cross-validation chose %s for %s.", winner.settings, winner.kernel or "SVM")
        return self.apply(examples, winners)

    def cross_validate(self, examples: Examples) -> list[Candidate]:
        examples = examples.take(self.sample(examples.contexts.words)).ambiguous()
        candidates = self._candidates(examples)
        if not len(examples):
            return candidates
        folds, weights = assign_folds(examples, self.folds), examples.usable(self.kernels)
        variants = [self.apply(examples, [candidate]) for candidate in candidates]
        right = np.zeros(len(candidates))
        # Word by word, so that all the candidates and folds share each kernel's Gram matrix.
        for word in np.unique(examples.contexts.words):
            rows = (examples.contexts.words == word).nonzero()[0]
            mine = examples.take(rows)
            needed = {repr(each[name]): each[name] for _, each in variants for name in weights}
            grams = {key: unit_gram(mine, kernel) for key, kernel in needed.items()}
            labels = mine.truth.reshape(len(rows), -1)
            for number, (svm, kernels) in enumerate(variants):
                gram = np.zeros((len(rows), len(rows)))
                for name, weight in weights.items():
                    gram += weight * grams[repr(kernels[name])]
                right[number] += _right_when_held_out(gram, labels, folds[rows], svm.C)
        shares = (right / max(examples.natural.sum(), 1)).tolist()
        return [each._replace(accuracy=x) for each, x in zip(candidates, shares, strict=True)]

    def _candidates(self, examples: Examples) -> list[Candidate]:
        candidates = [Candidate(None, {"C": C}) for C in self.C_values]
        for name, grid in self.grids.items():
            if name not in examples.usable(self.kernels):
                log.warning("`grids` names %r, which is not among the SVM's kernels.", name)
                continue
            known = list(examples.kernels[name].__dataclass_fields__)  # type: ignore[attr-defined]
            valid = all(setting in known and values for setting, values in grid.items())
            check_setting(valid, f"The grid of {name!r} lists values for some of {known}", grid)
            points = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
            candidates += [Candidate(name, settings) for settings in points]
        return candidates

    def apply(self, examples: Examples, candidates: list[Candidate]) -> tuple[Svm, dict]:
        """The SVM and the kernels, with the candidates' settings."""
        svm = self
        kernels: dict[str, Any] = dict(examples.kernels)
        for name, settings, _ in candidates:
            if name is None:
                svm = replace(svm, **settings)
            else:
                kernels[name] = replace(kernels[name], **settings)
        return svm, kernels


def best_candidates(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The most accurate settings of the SVM and of each kernel."""
    return [
        max((each for each in candidates if each.kernel == name), key=lambda each: each.accuracy)
        for name in dict.fromkeys(each.kernel for each in candidates)
    ]


def unit_gram(examples: Examples, kernel: Kernel) -> np.ndarray:
    """A kernel's normalised Gram matrix."""
    # From length 3, the recursion is cheaper than the domains ** length features.
    too_wide, features = isinstance(kernel, ProximitySubsequences) and kernel.length > 2, {}
    if isinstance(kernel, FeatureKernel) and not too_wide:
        features[""] = kernel.unit_features(examples.contexts, examples.resources)
    return WordProblem(replace(examples, kernels={"": kernel}), {}, features).kernel_gram("")


def _right_when_held_out(gram: np.ndarray, labels: np.ndarray, folds: np.ndarray, C: float) -> int:
    right = 0
    for fold in np.unique(folds[folds >= 0]):
        if (kept := folds != fold).any():
            solution = solve_svm(gram[np.ix_(kept, kept)], labels[kept], C)
            scores = gram[np.ix_(~kept, kept)] @ solution.dual + solution.bias
            right += labels[~kept, scores.argmax(axis=1)].sum()
    return right
