"""Fitted word experts: for each kernel, folded weights or support vectors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import are_below, are_starts, require
from ..compiled import compiled
from ..contexts.features import Sparse, Vectors
from ..inventory.table import Inventory
from ..kernels.base import FeatureKernel, GramKernel, Kernel
from ..parts import Part
from .batch import Batch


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
        ranges = self.word_starts[words], self.word_starts[words + 1]
        sizes = batch.inventory.polysemy[words]
        scores = np.zeros(len(batch.pairs[0]), np.float32)
        _add_weights(scores, sizes, *features, *ranges, self.keys, self.slots, self.values)
        return scores * self.scale

    def check(self, inventory: Inventory, kernel: Kernel) -> None:
        require(isinstance(kernel, FeatureKernel), "a kernel with features")
        words, size = len(inventory.word_pos), len(self.keys)
        require(are_starts(self.word_starts, words, size), "weights for each word")
        require(self.keys.shape == self.slots.shape == self.values.shape, "whole weights")
        require(self.slots.dtype.kind == "u", "unsigned slots")


@compiled
def _add_weights(
    scores: np.ndarray,
    sizes: np.ndarray,
    feature_keys: np.ndarray,
    feature_values: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    keys: np.ndarray,
    slots: np.ndarray,
    values: np.ndarray,
) -> None:
    first_pair = 0
    for target in range(len(sizes)):
        start, end = starts[target], ends[target]
        for feature in range(feature_keys.shape[1] if end > start else 0):
            key, value = feature_keys[target, feature], feature_values[target, feature]
            if value == 0:
                continue
            # Hashes are spread evenly, so the key's size says about where it lies, and then
            # how far off that guess is.
            at = start + ((end - start) * np.int64(key) >> 32)
            for _ in range(2):
                at += (end - start) * (np.int64(key) - np.int64(keys[at])) >> 32
                at = min(max(at, start), end - 1)
            while at > start and keys[at - 1] >= key:
                at -= 1
            while at < end and keys[at] <= key:
                if keys[at] == key and slots[at] < sizes[target]:
                    scores[first_pair + slots[at]] += value * values[at]
                at += 1
        first_pair += sizes[target]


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
