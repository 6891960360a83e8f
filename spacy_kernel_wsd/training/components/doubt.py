"""Learn how a context looks when it fits none of a word's senses."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from ...model.batch import softmax
from ...model.components.matching import Matching
from ...model.components.shared import Shared
from ...model.doubt import Doubt
from ...model.model import Model
from ..calibration import HeldOut, scores_of

_SPACES = Shared, Matching


@dataclass(frozen=True)
class DoubtLearner:
    """A regression tells held-out examples from the same contexts with another word's senses."""

    rate: float = 0.02
    sharpness: float = 0.5

    def fit(self, model: Model, held_out: HeldOut) -> Doubt | None:
        # Experts and the prior only set a word's senses against each other.
        names = [name for name, each in model.components.items() if isinstance(each, _SPACES)]
        if not (names and held_out.last_fold):
            return None
        (real, components), inventory = held_out.last_fold, model.inventory
        scored = _has_vector(model.components[names[0]], model)
        real = real.take(_has_vector(components[names[0]], model)[real.contexts.words])
        words = real.contexts.words
        pos, others = inventory.word_pos[words], np.empty_like(words)
        shuffled = np.lexsort((np.random.default_rng(0).random(len(words)), pos))
        others[pos.argsort(kind="stable")] = words[shuffled]
        rows = []
        for examples in (real, replace(real, contexts=replace(real.contexts, words=others))):
            terms = {
                name: model.weights[name] * scores_of(each, examples)
                for name, each in components.items()
            }
            targets = examples.pairs[0]
            probabilities = softmax(np.sum(list(terms.values()), axis=0), targets)
            expected = [np.bincount(targets, probabilities * terms[name]) for name in names]
            rows.append(np.column_stack([np.log(np.bincount(targets)), *expected]))
        fitted = LogisticRegression().fit(np.vstack(rows), np.repeat([1, 0], len(words)))
        crowding, *weights = fitted.coef_[0].tolist()
        factors, bias = dict(zip(names, weights, strict=True)), float(fitted.intercept_[0])
        return Doubt(factors, bias, crowding, self.rate, self.sharpness, scored)


def _has_vector(component: object, model: Model) -> np.ndarray:
    assert isinstance(component, _SPACES)
    return component.rows[model.inventory.word_starts[:-1]] >= 0
