"""Choose an SVM's C, and its kernels' settings such as n and λ, by cross-validation."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

from ...kernels.base import Kernel, check_setting
from ..calibration import assign_folds
from ..examples import Examples
from .svm import Svm
from .trials import Term, Trial, run_trials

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
        return self.choose(examples, self.cross_validate(examples))

    def cross_validate(self, examples: Examples) -> list[Candidate]:
        examples = examples.take(self.sample(examples.contexts.words)).ambiguous()
        candidates = self._candidates(examples)
        if not len(examples):
            return candidates
        folds, weights = assign_folds(examples, self.folds), examples.usable(self.kernels)
        trials = []
        for candidate in candidates:
            svm, kernels = self._apply(examples, [candidate])
            terms = [Term(kernels[name], examples.resources, weights[name]) for name in weights]
            trials += [Trial(terms, svm.C, folds != n, folds == n) for n in range(self.folds)]
        answers = run_trials(examples, trials).reshape(len(candidates), self.folds, -1).max(axis=1)
        right = (answers[:, examples.labels.owners] == examples.labels.values).sum(axis=1)
        shares = (right / max(examples.natural.sum(), 1)).tolist()
        pairs = zip(candidates, shares, strict=True)
        return [candidate._replace(accuracy=share) for candidate, share in pairs]

    def choose(
        self, examples: Examples, candidates: Sequence[Candidate]
    ) -> tuple[Svm, dict[str, Kernel]]:
        winners = best_candidates(candidates)
        for winner in winners:
            log.info("Cross-validation chose %s for %s.", winner.settings, winner.kernel or "SVM")
        return self._apply(examples, winners)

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

    def _apply(
        self, examples: Examples, candidates: Sequence[Candidate]
    ) -> tuple[Svm, dict[str, Kernel]]:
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
