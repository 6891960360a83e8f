"""An interval for the difference of two systems."""

from collections.abc import Collection, Mapping

import numpy as np

from spacy_kernel_wsd.evaluation.scoring import Id, score

_RESAMPLES = 10_000
_UNANSWERED, _WRONG, _RIGHT = range(3)


def paired_bootstrap(
    gold: Mapping[Id, Collection[str]], answers: Mapping[Id, str], baseline: Mapping[Id, str]
) -> list[float]:
    """The F1 of `answers` less that of `baseline`, and the ends of its seeded 95% interval."""
    pairs = 3 * _outcomes(gold, answers) + _outcomes(gold, baseline)
    # F1 depends only on how often each pair of outcomes occurs, so those counts are resampled.
    counts = np.bincount(pairs, minlength=9)
    drawn = np.random.default_rng(0).multinomial(len(pairs), counts / len(pairs), _RESAMPLES)
    tables = np.vstack([counts, drawn]).reshape(-1, 3, 3)
    differences = _f1(tables.sum(axis=2)) - _f1(tables.sum(axis=1))
    return [float(differences[0]), *np.quantile(differences[1:], [0.025, 0.975]).tolist()]


def _outcomes(gold: Mapping[Id, Collection[str]], answers: Mapping[Id, str]) -> np.ndarray:
    scores = (score({id: senses}, answers) for id, senses in gold.items() if senses)
    return np.array([each.answered + each.correct for each in scores], int)


def _f1(counts: np.ndarray) -> np.ndarray:
    """From the counts of each outcome, along the last axis."""
    total = counts.sum(axis=-1)
    return 2 * counts[..., _RIGHT] / np.maximum(2 * total - counts[..., _UNANSWERED], 1)
