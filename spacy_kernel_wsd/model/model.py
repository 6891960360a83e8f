"""A finished model: it finds targets and gives each candidate sense a probability."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import require
from ..contexts.analyser import Analyser
from ..contexts.finder import Finder, Targets
from ..contexts.lexicon import BY_BASE, BY_FORM, BY_LEMMA
from ..contexts.targets import Contexts
from ..inventory.pos import ANY
from ..inventory.table import Inventory
from ..kernels.base import Kernel
from ..parts import Part
from .batch import Batch, Component, candidates, softmax
from .doubt import Doubt
from .rivals import Rivals
from .view import EVERYTHING, Predictions, View, decide, viewed

# Small enough for a batch's features to stay in the processor's cache.
_BATCH_SIZE = 1024


@dataclass(frozen=True, eq=False)
class Model(Part):
    """A sense's score is the weighted sum of its components; a softmax makes it a probability."""

    analyser: Analyser
    inventory: Inventory
    finder: Finder
    resources: dict[str, Any]
    kernels: dict[str, Kernel]
    components: dict[str, Component]
    weights: dict[str, float]
    base: "Model | None" = None
    """The model that tags the words which this one leaves."""
    seen: np.ndarray | None = None
    """Whether each sense occurred in the training texts, a dictionary's examples aside."""
    doubt: Doubt | None = None
    """Without it, a word is taken to have one of its senses."""
    rivals: Rivals | None = None
    """In place of that, for a user's own senses."""

    def __post_init__(self) -> None:
        require(self.weights.keys() == self.components.keys(), "a weight for each component")
        words = self.inventory.word_pos.shape
        require(self.finder.casing.shape == words, "a finder for this inventory")
        require(self.seen is None or self.seen.shape == (len(self.inventory),), "a flag a sense")
        require(not self.doubt or self.doubt.scored.shape == words, "a doubt for this inventory")
        for component in self.components.values():
            component.check(self.inventory, self.kernels)
        if self.rivals:
            self.rivals.check(self.inventory)

    @property
    def layers(self) -> list["Model"]:
        """This model, then the ones beneath it."""
        return [self, *self.base.layers] if self.base else [self]

    @property
    def has_senses(self) -> bool:
        """Without any, it only lends its encoder to the models that are trained on it."""
        return any(len(layer.inventory) for layer in self.layers)

    def words(self, spelling: str, inflected: bool = False) -> list[int]:
        """The inventory's words for what a user typed: the entry itself, or else what the finder
        could take it for. With `inflected`, both."""
        exact, inventory = self.inventory.words(spelling), self.inventory
        # WordNet has the name "Banks", but "banks" is a plural.
        names = spelling.islower() and all(inventory.capitalised_share[exact] == 1)
        if exact and not (inflected or names):
            return exact
        tokens = self.analyser.read_word(spelling)
        readings = self.finder.lexicon.match(tokens, 0, min(len(tokens), 1))
        # Alone, a word's tag is a guess, and so its lemma must not lead to other parts of speech.
        pos = inventory.word_pos[readings.words].astype(int)
        bits = BY_FORM | 1 << BY_BASE + pos | BY_LEMMA * (not tokens.tags.any())
        fitting = readings.is_multiword | (readings.routes & bits > 0) | (pos == ANY)
        found = readings.words[fitting & (readings.last == len(tokens) - 1)].tolist()
        return list(dict.fromkeys([*found, *exact] if names else [*exact, *found]))

    def predict(self, targets: Targets, view: View = EVERYTHING) -> Predictions:
        words, expressions, weights = targets.contexts.words, targets.expressions, targets.weights
        readings, senses = candidates(self.inventory, words)
        scores, evidence = self._scores(targets.contexts)
        probabilities, unlisted = softmax(scores, readings), np.zeros(len(words))
        if self.doubt and len(words):
            expected = np.bincount(readings, probabilities * evidence)
            fits = self.doubt.fits(words, self.inventory.polysemy[words], expected)
            moved = weights * np.exp(self.doubt.sharpness * fits)
            weights = (
                moved
                * np.bincount(expressions, weights)[expressions]
                / np.bincount(expressions, moved)[expressions]
            )
            unlisted = weights * self.doubt.chances(fits)
        elif self.rivals and len(words):
            chances = [self.rivals.chances(batch) for batch in self.batches(targets.contexts)]
            unlisted = weights * np.concatenate(chances)
        fine = probabilities * (weights - unlisted)[readings]
        probabilities, hidden = viewed(self.inventory, senses, fine, view)
        unlisted = np.bincount(expressions, unlisted).astype(float)
        verdicts = decide(expressions[readings], probabilities, unlisted, hidden, view.abstain)
        return Predictions(targets, readings, senses, probabilities, fine, *verdicts)

    def scores(self, contexts: Contexts) -> np.ndarray:
        """A score for each pair of a target and a sense of its word."""
        return self._scores(contexts)[0]

    def _scores(self, contexts: Contexts) -> np.ndarray:
        """In a second row, what each pair adds to its word's fit."""
        sizes, doubt = self.inventory.polysemy[contexts.words], self.doubt
        scored = doubt.scored[contexts.words] if doubt else sizes > 1
        scores, pairs = np.zeros((2, sizes.sum())), scored.repeat(sizes).nonzero()[0]
        for batch in self.batches(contexts.take(scored)) if self.components else ():
            terms, size = self.terms(batch), len(batch.pairs[0])
            mine, pairs = pairs[:size], pairs[size:]
            scores[0, mine] = sum(terms.values())
            for name, factor in doubt.weights.items() if doubt else ():
                scores[1, mine] += factor * terms[name, ""]
        return scores

    def terms(self, batch: Batch) -> dict[tuple[str, str], np.ndarray]:
        """The weighted terms of the pairs' scores, by component and name."""
        return {
            (name, part): self.weights[name] * term
            for name, component in self.components.items()
            for part, term in component.terms(batch).items()
        }

    def batches(self, contexts: Contexts) -> Iterator[Batch]:
        for start in range(0, len(contexts), _BATCH_SIZE):
            part = contexts.take(slice(start, start + _BATCH_SIZE))
            yield Batch(part, self.inventory, self.kernels, self.resources)
