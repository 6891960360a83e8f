"""Senseval's measures, and calibration."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

Id = TypeVar("Id")


class Scores(NamedTuple):
    """Precision over the answered instances, recall over all, and their harmonic mean."""

    p: float
    r: float
    f: float
    correct: int
    answered: int
    total: int


def score(
    gold: Mapping[Id, Collection[str]],
    answers: Mapping[Id, str | None],
    sensemap: Mapping[str, str] | None = None,
) -> Scores:
    """An answer is right if it is a gold sense or, with a `sensemap`, in the same group as one.

    Instances with no gold sense are not scored.
    """
    group = (sensemap or {}).get
    scored = [(answers.get(id), senses) for id, senses in gold.items() if senses]
    right = [group(each, each) in map(group, senses, senses) for each, senses in scored if each]
    correct, answered, total = sum(right), len(right), len(scored)
    p, r = correct / max(answered, 1), correct / max(total, 1)
    return Scores(p, r, 2 * correct / max(answered + total, 1), correct, answered, total)


def calibration_error(
    confidences: Sequence[float] | np.ndarray, correct: Sequence[bool] | np.ndarray, bins: int = 10
) -> float:
    """Expected calibration error over equal-width bins: Σ (n_b / n) |accuracy_b − confidence_b|."""
    chances, right = np.asarray(confidences, float), np.asarray(correct, float)
    chosen = np.minimum((chances * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(chosen, right - chances, bins)).sum() / max(len(chances), 1))
