"""Fitted word experts: for each kernel, folded weights or support vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import are_below, are_starts, require
from ...compiled import compiled, prefetch
from ...contexts.features import Sparse, Vectors
from ...inventory.table import Inventory
from ...kernels.base import FeatureKernel, GramKernel, Kernel
from ...parts import Part
from ..batch import Batch

_GUESSES, _NEAR = 3, 16


@dataclass(frozen=True, eq=False)
class SparseWeights:
    """Each word's weights, sorted by feature. A slot is a sense's number within its word."""

    kernel: str
    word_starts: np.ndarray
    keys: np.ndarray
    slots: np.ndarray
    values: np.ndarray
    scale: float

    def score(self, batch: Batch) -> np.ndarray:
        features, words = batch.features(self.kernel), batch.contexts.words
        assert isinstance(features, Sparse)
        weights = self.word_starts, self.keys, self.slots, self.values, np.float32(self.scale)
        arguments: Any = words, batch.inventory.polysemy, *features, *weights
        return _weigh(len(batch.pairs[0]), *arguments)

    def check(self, inventory: Inventory, kernel: Kernel) -> None:
        require(isinstance(kernel, FeatureKernel), "a kernel with features")
        words, size = len(inventory.word_pos), len(self.keys)
        require(are_starts(self.word_starts, words, size), "weights for each word")
        require(self.keys.shape == self.slots.shape == self.values.shape, "whole weights")
        require(self.slots.dtype.kind == "u", "unsigned slots")


@compiled
def _weigh(
    pairs: int,
    words: np.ndarray,
    polysemy: np.ndarray,
    feature_keys: np.ndarray,
    feature_values: np.ndarray,
    word_starts: np.ndarray,
    keys: np.ndarray,
    slots: np.ndarray,
    values: np.ndarray,
    scale: np.float32,
) -> np.ndarray:
    scores, places = np.zeros(pairs, np.float32), np.empty(feature_keys.shape, np.int64)
    # Hashes are spread evenly, so a key's size says about where it lies, and then how far off that
    # guess is. Each guess for all targets in turn, so that memory is asked well before it is read.
    for guess in range(_GUESSES):
        for target in range(len(words)):
            start, end = word_starts[words[target]], word_starts[words[target] + 1]
            for feature in range(feature_keys.shape[1] if end > start else 0):
                at = places[target, feature] if guess else start
                gap = np.int64(feature_keys[target, feature]) - (np.int64(keys[at]) if guess else 0)
                at = places[target, feature] = min(
                    max(at + ((end - start) * gap >> 32), start), end - 1
                )
                prefetch(keys, at)
                if guess == _GUESSES - 1:
                    prefetch(slots, at)
                    prefetch(values, at)
    first_pair = 0
    for target in range(len(words)):
        start, end = word_starts[words[target]], word_starts[words[target] + 1]
        size = polysemy[words[target]]
        for feature in range(feature_keys.shape[1] if end > start else 0):
            key, value = feature_keys[target, feature], feature_values[target, feature] * scale
            if value == 0:
                continue
            # The guess is near. Counting the smaller keys around it takes no branch.
            at = max(min(places[target, feature] - _NEAR // 2, end - _NEAR), start)
            if end - start >= _NEAR:
                near, smaller = np.uint64(at), np.int32(0)
                for step in range(_NEAR):
                    smaller += np.int32(keys[near + np.uint64(step)] < key)
                at += smaller
            while at > start and keys[at - 1] >= key:
                at -= 1
            while at < end and keys[at] <= key:
                if keys[at] == key and slots[at] < size:
                    scores[first_pair + slots[at]] += value * values[at]
                at += 1
        first_pair += size
    return scores


@dataclass(frozen=True, eq=False)
class DenseWeights:
    kernel: str
    rows: np.ndarray
    """Each sense's vector, or -1."""
    vectors: Vectors

    def score(self, batch: Batch) -> np.ndarray:
        targets, senses = batch.pairs
        features = batch.features(self.kernel)
        assert isinstance(features, np.ndarray)
        return self.vectors.dots(self.rows[senses], features, targets)

    def check(self, inventory: Inventory, kernel: Kernel) -> None:
        require(isinstance(kernel, FeatureKernel), "a kernel with features")
        check_sense_rows(self.rows, self.vectors, inventory)


def check_sense_rows(rows: np.ndarray, vectors: Vectors, inventory: Inventory) -> None:
    require(rows.shape == (len(inventory),), "a row for each sense")
    require(are_below(rows + 1, len(vectors) + 1), "rows within the vectors")


@dataclass(frozen=True, eq=False)
class SupportVectors:
    """Each word's encoded examples, and for each a coefficient for every sense of the word."""

    kernel: str
    word_starts: np.ndarray
    examples: np.ndarray
    coefficient_starts: np.ndarray
    coefficients: np.ndarray

    def score(self, batch: Batch) -> np.ndarray:
        kernel, words = batch.kernels[self.kernel], batch.contexts.words
        assert isinstance(kernel, GramKernel)
        scores = np.zeros(len(batch.pairs[0]), np.float32)
        first_pairs = batch.pairs[0].searchsorted(np.arange(len(words)))
        supported = (self.word_starts[words + 1] > self.word_starts[words]).nonzero()[0]
        if not len(supported):
            return scores
        rows = kernel.encode(batch.contexts.take(supported), batch.resources)
        scales = kernel.scales(rows, batch.resources)
        for word in np.unique(words[supported]):
            mine = words[supported] == word
            examples = self.examples[slice(*self.word_starts[word : word + 2])]
            coefficients = self.coefficients[slice(*self.coefficient_starts[word : word + 2])]
            gram = kernel.gram(rows[mine], examples, batch.resources) * scales[mine, None]
            block = gram @ coefficients.reshape(len(examples), -1)
            scores[first_pairs[supported[mine], None] + np.arange(block.shape[1])] = block
        return scores

    def check(self, inventory: Inventory, kernel: Kernel) -> None:
        require(isinstance(kernel, GramKernel), "a kernel with a Gram matrix")
        words = len(inventory.word_pos)
        require(are_starts(self.word_starts, words, len(self.examples)), "examples for each word")
        require(are_starts(self.coefficient_starts, words, len(self.coefficients)), "coefficients")
        sizes = np.diff(self.word_starts) * inventory.polysemy
        require((np.diff(self.coefficient_starts) == sizes).all(), "a coefficient for each sense")


Weights = SparseWeights | DenseWeights | SupportVectors


@dataclass(frozen=True, eq=False)
class Experts(Part):
    """All the words' experts. The senses of a word that has none all score 0."""

    bias: np.ndarray
    weights: list[Weights]

    @property
    def uses(self) -> set[str]:
        return {block.kernel for block in self.weights}

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        terms = {"bias": self.bias[batch.pairs[1]]}
        for block in self.weights:
            score = block.score(batch)
            terms[block.kernel] = terms[block.kernel] + score if block.kernel in terms else score
        return terms

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(self.bias.shape == (len(inventory),), "a bias for each sense")
        for block in self.weights:
            block.check(inventory, kernels[block.kernel])
