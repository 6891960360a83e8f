"""Tagging with a model and the ones beneath it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import expand
from ..contexts.finder import Targets
from ..contexts.given import given_targets
from ..contexts.labelled import Instance
from ..contexts.targets import Contexts
from ..contexts.tokens import Tokens
from ..inventory.pos import ANY
from .model import Model
from .view import View


@dataclass(frozen=True)
class Selection:
    """Which words to tag. None means all."""

    pos: tuple[int, ...] | None = None
    lemmas: tuple[str, ...] | None = None

    def allows(self, model: Model, contexts: Contexts) -> np.ndarray:
        inventory, allowed = model.inventory, np.ones(len(contexts), bool)
        if self.pos is not None:
            pos = inventory.word_pos[contexts.words]
            pos = np.where(pos == ANY, contexts.tokens.classes[contexts.head], pos)
            allowed &= np.isin(pos, self.pos)
        if self.lemmas is not None:
            words = [word for lemma in self.lemmas for word in model.words(lemma)]
            allowed &= np.isin(contexts.words, words)
        return allowed


def covered(contexts: Contexts) -> tuple[np.ndarray, np.ndarray]:
    """For all the tokens of some targets: the target, and the token's position."""
    owners, positions = expand(contexts.first, contexts.last + 1)
    split = (contexts.particle >= 0).nonzero()[0]
    return np.concatenate([owners, split]), np.concatenate([positions, contexts.particle[split]])


def find_targets(
    model: Model,
    tokens: Tokens,
    selection: Selection,
    taken: np.ndarray | None = None,
    view: View = View(),
) -> Iterator[tuple[Model, Targets]]:
    """Each layer's targets. An upper layer has first claim on a token, after those `taken`, and
    passes on the uses that have none of its senses."""
    taken = np.zeros(len(tokens), bool) if taken is None else taken.copy()
    for layer in model.layers:
        # A word that could get no sense must not stand in the way of one that can.
        barred = None if view.modern or view.abstain else layer.inventory.added_words
        targets = layer.finder.find(tokens, taken, barred)
        if layer.base and view.abstain and (layer.rivals or layer.inventory.nones.any()):
            verdicts = layer.predict(targets, view)
            declined = targets.expressions[verdicts.readings[verdicts.best[verdicts.declined]]]
            targets = targets.take(~np.isin(targets.expressions, declined))
        if layer.base:
            taken[covered(targets.contexts)[1]] = True
        if selection != Selection():
            allowed = selection.allows(layer, targets.contexts)
            likely = np.bincount(targets.expressions, targets.weights * (allowed - 0.5)) >= 0
            targets = targets.take(allowed & likely[targets.expressions])
        yield layer, targets


def known(tokens: Tokens, found: Sequence[tuple[Model, Targets]]) -> np.ndarray:
    """Whether each token could be one of the model's words, or is in a multiword that it found."""
    flags = np.zeros(len(tokens), bool)
    for layer, targets in found:
        readings, chances = layer.finder.weigh(tokens)
        flags[readings.first[~readings.is_multiword & (chances > 0)]] = True
        flags[covered(targets.contexts)[1]] = True
    return flags


class Answer(NamedTuple):
    sense: str
    probability: float
    first_sense: str
    """The commonest sense of the word: the baseline's answer."""
    choices: int


def answer(
    model: Model, tokens: Tokens, instances: Sequence[Sequence[Instance]], view: View = View()
) -> list[Answer | None]:
    """An answer for each given instance, from the top layer that knows its word."""
    answers: list[Answer | None] = [None] * sum(map(len, instances))
    for layer in reversed(model.layers):
        inventory, keys = layer.inventory, layer.inventory.keys
        targets = given_targets(tokens, instances, inventory, layer.finder)
        predictions = layer.predict(targets, replace(view, abstain=False))
        if not len(starts := predictions.starts):
            continue
        # The target is known to have one of the senses.
        totals = np.add.reduceat(predictions.probabilities, starts).tolist()
        sizes = np.add.reduceat(predictions.probabilities > 0, starts).tolist()
        for pair, total, size in zip(predictions.best.tolist(), totals, sizes, strict=True):
            reading = predictions.readings[pair]
            first_sense = keys[inventory.word_starts[targets.contexts.words[reading]]]
            sense, probability = keys[predictions.senses[pair]], predictions.probabilities[pair]
            if size:
                found = Answer(sense, float(probability / total), first_sense, size)
                answers[targets.expressions[reading]] = found
    return answers
