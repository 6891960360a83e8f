"""One word's examples, in the forms that an expert's learner may ask for."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...contexts.features import Sparse
from ...errors import ConfigError
from ...kernels.base import Features, GramKernel
from ..examples import Examples
from ..matrices import compact

GRAM_LIMIT = 2500
"""With more examples than this, a linear solver on the feature maps is cheaper."""
_MAX_GRAM = 20_000


class Solution(NamedTuple):
    """An expert, with a column for each sense of the word. It has either `dual` or `primal`."""

    bias: np.ndarray
    dual: np.ndarray | None = None
    """A row for each example."""
    primal: np.ndarray | None = None
    """A row for each column of `WordProblem.matrix`."""


class Block(NamedTuple):
    keys: np.ndarray | None
    """The feature of each column of a sparse matrix."""
    matrix: np.ndarray | sparse.csr_array


@dataclass(frozen=True, eq=False)
class WordProblem:
    examples: Examples
    weights: dict[str, float]
    features: dict[str, Features]
    """The normalised features of the kernels that have them."""

    @property
    def word(self) -> int:
        return int(self.examples.contexts.words[0])

    @cached_property
    def labels(self) -> np.ndarray:
        """Whether each example has each of the word's senses."""
        return self.examples.truth.reshape(len(self.examples), -1)

    @property
    def prefers_features(self) -> bool:
        return len(self.examples) > GRAM_LIMIT and self.features.keys() == self.weights.keys()

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return {
            name: Block(*compact(rows)) if isinstance(rows, Sparse) else Block(None, rows)
            for name, rows in self.features.items()
        }

    def spread(self, name: str) -> np.ndarray:
        """How many different sentences' examples have each feature of a sparse kernel."""
        examples = self.examples
        if "sentences" not in examples.memo:
            tokens = examples.contexts.tokens
            sums = np.add.reduceat(tokens.forms, tokens.sentence_starts[:-1])
            examples.memo["sentences"] = np.unique(sums, return_inverse=True)[1][tokens.sentences]
        sentences = examples.memo["sentences"][examples.contexts.first]
        entries = np.ones(len(sentences), np.float32), (sentences, np.arange(len(sentences)))
        merged = sparse.csr_array(entries) @ self.blocks[name].matrix
        return np.bincount(merged.indices, minlength=merged.shape[1])

    def encoded(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A Gram kernel's rows, and the scales that normalise them."""
        kernel, resources = self.examples.kernels[name], self.examples.resources
        assert isinstance(kernel, GramKernel)
        rows = kernel.encode(self.examples.contexts, resources)
        return rows, kernel.scales(rows, resources)

    def kernel_gram(self, name: str) -> np.ndarray:
        """One kernel's normalised Gram matrix."""
        if name in self.blocks:
            keys, matrix = self.blocks[name]
            gram = matrix @ matrix.T
            return gram if keys is None else gram.toarray()
        kernel, (rows, scales) = self.examples.kernels[name], self.encoded(name)
        assert isinstance(kernel, GramKernel)
        return kernel.gram(rows, rows, self.examples.resources) * np.outer(scales, scales)

    def gram(self) -> np.ndarray:
        """The weighted sum of the normalised kernels."""
        if (size := len(self.examples)) > _MAX_GRAM:
            raise ConfigError(
                f"{self.examples.inventory.lemmas[self.word]!r} has {size} examples. Over "
                f"{_MAX_GRAM}, use only kernels that have a feature map."
            )
        total = np.zeros((size, size))
        for name, weight in self.weights.items():
            total += weight * self.kernel_gram(name)
        return total

    def matrix(self) -> sparse.csr_array:
        """The features whose dot products are `gram`."""
        if lacking := self.weights.keys() - self.features.keys():
            raise ConfigError(f"This learner needs feature maps, which {sorted(lacking)} lack.")
        scaled = [
            sparse.csr_array(block.matrix * np.float32(self.weights[name] ** 0.5))
            for name, block in self.blocks.items()
        ]
        return sparse.hstack(scaled, format="csr")

    def fold(self, solution: Solution, name: str) -> np.ndarray:
        """An expert's weights on the columns of one kernel's block."""
        if solution.primal is None:
            assert solution.dual is not None
            return self.weights[name] * (self.blocks[name].matrix.T @ solution.dual.astype("f"))
        widths = [block.matrix.shape[1] for block in self.blocks.values()]
        parts = dict(zip(self.blocks, np.split(solution.primal, np.cumsum(widths)), strict=False))
        return self.weights[name] ** 0.5 * parts[name]
