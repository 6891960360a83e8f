"""A finished model: it finds targets and gives each candidate sense a probability."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..arrays import changes, require
from ..contexts.analyser import Analyser
from ..contexts.finder import Finder, Targets
from ..contexts.targets import Contexts
from ..inventory.table import Inventory
from ..kernels.base import Kernel
from ..parts import Part
from .batch import Batch, Component, candidates, softmax

# Small enough for a batch's features to stay in the processor's cache.
_BATCH_SIZE = 1024


class Predictions(NamedTuple):
    """Pairs of a reading and a sense, grouped by expression."""

    targets: Targets
    readings: np.ndarray
    senses: np.ndarray
    probabilities: np.ndarray
    starts: np.ndarray
    """Where each expression's pairs begin."""

    @property
    def best(self) -> np.ndarray:
        """Each expression's most probable pair. A tie goes to the inventory's earlier sense."""
        if not len(self.starts):
            return self.starts
        owners = self.starts.searchsorted(np.arange(len(self.senses)), "right") - 1
        highest = np.maximum.reduceat(self.probabilities, self.starts)[owners]
        winners = (self.probabilities == highest).nonzero()[0]
        return winners[winners.searchsorted(self.starts)]

    def ranked(self, count: int) -> list[list[tuple[int, float]]]:
        """Each expression's `count` most probable senses, with their probabilities."""
        order = np.lexsort((-self.probabilities, self.targets.expressions[self.readings]))
        probabilities = np.minimum(self.probabilities[order], 1).tolist()
        pairs = list(zip(self.senses[order].tolist(), probabilities, strict=True))
        bounds = pairwise([*self.starts.tolist(), len(pairs)])
        return [pairs[start : min(end, start + count)] for start, end in bounds]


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

    def __post_init__(self) -> None:
        require(self.weights.keys() == self.components.keys(), "a weight for each component")
        words = self.inventory.word_pos.shape
        require(self.finder.casing.shape == words, "a finder for this inventory")
        require(self.seen is None or self.seen.shape == (len(self.inventory),), "a flag a sense")
        for component in self.components.values():
            component.check(self.inventory, self.kernels)

    @property
    def layers(self) -> list["Model"]:
        """This model, then the ones beneath it."""
        return [self, *self.base.layers] if self.base else [self]

    def words(self, spelling: str, inflected: bool = False) -> list[int]:
        """The inventory's words for what a user typed: the entry itself, or else what the finder
        could take it for. With `inflected`, both."""
        exact, inventory = self.inventory.words(spelling), self.inventory
        # WordNet has the name "Banks", but "banks" is a plural.
        names = spelling.islower() and all(inventory.capitalised_share[exact] == 1)
        if exact and not (inflected or names):
            return exact
        tokens = self.analyser.read_texts([spelling.strip().replace("_", " ")])
        readings = self.finder.lexicon.match(tokens, 0, min(len(tokens), 1))
        found = readings.words[readings.last == len(tokens) - 1].tolist()
        return list(dict.fromkeys([*found, *exact] if names else [*exact, *found]))

    def predict(self, targets: Targets) -> Predictions:
        readings, senses = candidates(self.inventory, targets.contexts.words)
        probabilities = softmax(self.scores(targets.contexts), readings) * targets.weights[readings]
        starts = changes(targets.expressions[readings]).nonzero()[0]
        return Predictions(targets, readings, senses, probabilities, starts)

    def scores(self, contexts: Contexts) -> np.ndarray:
        """A score for each pair of a target and a sense of its word; 0 for an only sense."""
        sizes = self.inventory.polysemy[contexts.words]
        scores = np.zeros(sizes.sum())
        totals = [
            sum(self.terms(batch).values()) for batch in self.batches(contexts.take(sizes > 1))
        ]
        if totals and self.components:
            scores[(sizes > 1).repeat(sizes)] = np.concatenate(totals)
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
