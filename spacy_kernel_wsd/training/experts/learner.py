"""Fit an expert for each word, in parallel, and fold it into weights where that is cheaper."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ...arrays import changes, starts_of
from ...contexts.features import Sparse, Vectors
from ...errors import ConfigError
from ...inventory.table import Inventory
from ...kernels.base import FeatureKernel, Features, GramKernel
from ...model.components.experts import (
    DenseWeights,
    Experts,
    SparseWeights,
    SupportVectors,
    Weights,
)
from ..examples import Examples
from ..matrices import chunks_of, stack
from .word_problem import Solution, WordProblem

UNSEEN = -5.0
"""The bias of a sense that an expert has no example of, and so can never pick."""
_EXAMPLES_A_JOB = 1000
_MAX_SUPPORT = 60


class _Piece(NamedTuple):
    """One word's share of one kind of weights."""

    kind: type
    kernel: str
    word: int
    arrays: tuple[np.ndarray, ...]


@dataclass(frozen=True, kw_only=True)
class ExpertLearner(ABC):
    """What all learners of word experts share. A subclass solves one word."""

    kernels: dict[str, float] | None = None
    """The kernels to add up, and their weights. By default all, at 1."""
    weight: float = 1.0
    keep_examples: bool = False
    """Allow support vectors. They spell out windows of the training text."""
    prune: float = 0.0
    """Drop sparse weights smaller than this."""
    min_examples: int = 1
    """Drop the sparse features of fewer sentences. Those of just one can spell it out."""
    levels: int | None = None
    """Round the weights to integers, the dense ones from -`levels` to `levels`."""

    @abstractmethod
    def solve(self, problem: WordProblem) -> Solution: ...

    def problems(self, examples: Examples, weights: dict[str, float]) -> Iterator[WordProblem]:
        """What `solve` receives, from examples sorted by word. A subclass may add to it."""
        everything = np.arange(len(examples))
        features = {
            name: stack([examples.batch(rows).features(name) for rows in chunks_of(everything)])
            for name in weights
            if isinstance(examples.kernels[name], FeatureKernel)
        }
        for rows in np.split(everything, changes(examples.contexts.words).nonzero()[0])[1:]:
            sliced = {name: _rows(each, rows[0], rows[-1] + 1) for name, each in features.items()}
            yield WordProblem(examples.take(rows), weights, sliced)

    def fit(self, examples: Examples) -> Experts:
        weights, inventory = examples.usable(self.kernels), examples.inventory
        lacking = [n for n in weights if not isinstance(examples.kernels[n], FeatureKernel)]
        if lacking and not self.keep_examples:
            raise ConfigError(
                f"The kernels {lacking} have no feature map, so the model would keep windows of "
                "the training text. To accept that, set keep_examples = true on the learner."
            )
        examples, bias = examples.ambiguous(), np.zeros(len(inventory), np.float32)

        def fit_words(job: Examples) -> list[list[_Piece]]:
            fitted = []
            for problem in self.problems(job, weights):
                solution = self.solve(problem)
                bias[inventory.sense_rows(problem.word)] = solution.bias
                fitted.append([self._piece(problem, solution, name) for name in weights])
            return fitted

        pieces, total = defaultdict(list), len(np.unique(examples.contexts.words))
        progress = tqdm(total=total, desc="Word experts", unit="word", disable=None, leave=False)
        # Threads share the corpus; the solvers and the compiled kernels release the GIL.
        jobs = map(delayed(fit_words), by_words(examples))
        with progress, threadpool_limits(1):
            for fitted in Parallel(-1, require="sharedmem", return_as="generator")(jobs):
                progress.update(len(fitted))
                for piece in chain.from_iterable(fitted):
                    pieces[piece.kind, piece.kernel].append(piece)
        return Experts(bias, [self._join(group, inventory) for group in pieces.values()])

    def _piece(self, problem: WordProblem, solution: Solution, name: str) -> _Piece:
        may_keep = self.keep_examples and isinstance(problem.examples.kernels[name], GramKernel)
        if may_keep and solution.dual is not None:
            support = solution.dual.any(axis=1)
            if name not in problem.features or support.sum() <= _MAX_SUPPORT:
                rows, scales = problem.encoded(name)
                coefficients = (solution.dual * scales[:, None] * problem.weights[name])[support]
                arrays: tuple = rows[support], coefficients.ravel()
                return _Piece(SupportVectors, name, problem.word, arrays)
        keys, folded = problem.blocks[name].keys, problem.fold(solution, name).astype(np.float32)
        if keys is None:
            slots = np.flatnonzero(folded.any(axis=0))
            return _Piece(DenseWeights, name, problem.word, (slots, folded.T[slots]))
        if self.min_examples > 1:
            folded[problem.spread(name) < self.min_examples] = 0
        columns, slots = (np.abs(folded) > self.prune).nonzero()
        arrays = keys[columns], slots.astype(np.uint16), folded[columns, slots]
        return _Piece(SparseWeights, name, problem.word, arrays)

    def _join(self, pieces: list[_Piece], inventory: Inventory) -> Weights:
        kind, name = pieces[0][:2]
        words = np.array([piece.word for piece in pieces])
        columns = list(zip(*(piece.arrays for piece in pieces), strict=True))
        joined = [np.concatenate(column) for column in columns]

        def starts(column: int) -> np.ndarray:
            sizes = np.zeros(len(inventory.word_pos), np.int64)
            sizes[words] = [len(array) for array in columns[column]]
            return starts_of(sizes)

        if kind is SupportVectors:
            return SupportVectors(name, starts(0), joined[0], starts(1), joined[1].astype("f"))
        if kind is DenseWeights:
            rows = np.full(len(inventory), -1, np.int32)
            first_senses = inventory.word_starts[:-1].repeat(np.diff(starts(0)))
            rows[first_senses + joined[0]] = np.arange(len(joined[0]))
            return DenseWeights(name, rows, Vectors.of(joined[1], self.levels))
        values = Vectors.of(joined[2][None], self.levels and 127)
        rounded, scale = values.values[0], float(values.scales[0])
        return SparseWeights(name, starts(0), joined[0], joined[1], rounded, scale)


def by_words(examples: Examples) -> list[Examples]:
    """Jobs of whole words, in the inventory's order."""
    order = examples.contexts.words.argsort(kind="stable")
    starts = changes(examples.contexts.words[order]).nonzero()[0]
    cuts = starts[changes(starts // _EXAMPLES_A_JOB)]
    return [examples.take(rows) for rows in np.split(order, cuts)[1:]]


def _rows(features: Features, start: int, end: int) -> Features:
    if isinstance(features, Sparse):
        return Sparse(features.keys[start:end], features.values[start:end])
    return features[start:end]
