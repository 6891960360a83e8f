"""Senseval's measures, an interval for the difference of two systems, and calibration."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..errors import DataError

Id = TypeVar("Id")
_UNANSWERED, _WRONG, _RIGHT = range(3)


class Scores(NamedTuple):
    """Precision over the answered instances, recall over all, and their harmonic mean."""

    p: float
    r: float
    f: float
    correct: int
    answered: int
    total: int


class Difference(NamedTuple):
    """A difference in F1, and the ends of its 95% interval."""

    value: float
    low: float
    high: float


def score(
    gold: Mapping[Id, Collection[str]],
    answers: Mapping[Id, str | None],
    sensemap: Mapping[str, str] | None = None,
) -> Scores:
    """An answer is right if it is a gold sense or, with a `sensemap`, in the same group as one.

    Instances with no gold sense are not scored.
    """
    counts = np.bincount(_outcomes(gold, answers, sensemap), minlength=3)
    correct, total = int(counts[_RIGHT]), int(counts.sum())
    answered = total - int(counts[_UNANSWERED])
    p, r = correct / max(answered, 1), correct / max(total, 1)
    return Scores(p, r, float(_f1(counts)), correct, answered, total)


def paired_bootstrap(
    gold: Mapping[Id, Collection[str]],
    answers: Mapping[Id, str | None],
    baseline: Mapping[Id, str | None],
    sensemap: Mapping[str, str] | None = None,
    resamples: int = 10_000,
) -> Difference:
    """The F1 of `answers` less that of `baseline`, with a seeded percentile interval."""
    pairs = 3 * _outcomes(gold, answers, sensemap) + _outcomes(gold, baseline, sensemap)
    if not len(pairs):
        raise DataError("No instance has a gold sense, so there is nothing to compare. Give a key.")
    # F1 depends only on how often each pair of outcomes occurs, so those counts are resampled.
    counts = np.bincount(pairs, minlength=9)
    drawn = np.random.default_rng(0).multinomial(len(pairs), counts / len(pairs), resamples)
    tables = np.vstack([counts, drawn]).reshape(-1, 3, 3)
    differences = _f1(tables.sum(axis=2)) - _f1(tables.sum(axis=1))
    return Difference(float(differences[0]), *np.quantile(differences[1:], [0.025, 0.975]).tolist())


def calibration_error(
    confidences: Sequence[float] | np.ndarray, correct: Sequence[bool] | np.ndarray, bins: int = 10
) -> float:
    """Expected calibration error over equal-width bins: Σ (n_b / n) |accuracy_b − confidence_b|."""
    chances, right = np.asarray(confidences, float), np.asarray(correct, float)
    chosen = np.minimum((chances * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(chosen, right - chances, bins)).sum() / max(len(chances), 1))


def _outcomes(
    gold: Mapping[Id, Collection[str]],
    answers: Mapping[Id, str | None],
    sensemap: Mapping[str, str] | None,
) -> np.ndarray:
    group = (sensemap or {}).get

    def outcome(answer: str | None, senses: Collection[str]) -> int:
        if not answer:
            return _UNANSWERED
        return _RIGHT if group(answer, answer) in map(group, senses, senses) else _WRONG

    return np.array(
        [outcome(answers.get(id), senses) for id, senses in gold.items() if senses], int
    )


def _f1(counts: np.ndarray) -> np.ndarray:
    """From the counts of each outcome, along the last axis."""
    total = counts.sum(axis=-1)
    return 2 * counts[..., _RIGHT] / np.maximum(2 * total - counts[..., _UNANSWERED], 1)
