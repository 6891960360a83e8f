"""The second paper's word experts: the flat and the multi-component perceptron."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ...contexts.features import Sparse
from ...dictionaries.senseval import read_wordnet_mapping
from ...errors import ConfigError
from ...kernels.bags import BagOfWords, Domain, Topic
from ...kernels.base import FeatureKernel, check_setting
from ...model.experts import Experts
from ...model.opening import open_model
from ..calibration import assign_folds
from ..examples import Examples
from ..matrices import stack
from .learner import ExpertLearner
from .neighbour_synsets import Hierarchy, gloss_contexts
from .perceptron import averaged_perceptron
from .word_problem import Solution, WordProblem

_UNORDERED = BagOfWords | Domain | Topic


@dataclass(frozen=True, eq=False)
class GlossedProblem(WordProblem):
    """Its features have further rows, after the examples', for the gloss instances."""

    gloss_labels: np.ndarray
    """Whether each gloss's synset is a neighbour of each sense."""


@dataclass(frozen=True, kw_only=True)
class Perceptron(ExpertLearner):
    """The multiclass averaged perceptron. Cross-validation chooses each word's epochs."""

    max_epochs: int = 50
    folds: int = 5

    def __post_init__(self) -> None:
        check_setting(self.max_epochs >= 1, "max_epochs is at least 1", self.max_epochs)
        check_setting(self.folds >= 2, "folds is at least 2", self.folds)

    def solve(self, problem: WordProblem) -> Solution:
        matrix, labels = problem.matrix(), problem.labels
        folds = assign_folds(problem.examples, self.folds)
        right = np.zeros(1)
        for fold in np.unique(folds[folds >= 0]):
            held = (folds == fold).nonzero()[0]
            if len(held) < len(folds):
                tested, rows = matrix[held], (folds != fold).nonzero()[0]
                by_epoch = islice(self.components(problem, matrix, rows), self.max_epochs)
                scores = np.array([[tested @ part for part in parts] for parts in by_epoch])
                chosen = np.einsum("mc,ecis->meis", self.mixes(problem), scores).argmax(axis=-1)
                right = right + labels[held, chosen].sum(axis=-1)
        right = np.broadcast_to(right, (len(self.mixes(problem)), self.max_epochs))
        # A tie goes to the first mix, and then to the most epochs, whose mean is the steadiest.
        mix, fewer = np.unravel_index(right[:, ::-1].argmax(), right.shape)
        final = self.components(problem, matrix, np.arange(len(labels)))
        parts = next(islice(final, self.max_epochs - 1 - int(fewer), None))
        primal = np.tensordot(self.mixes(problem)[mix], np.array(parts), 1)
        return Solution(np.zeros(labels.shape[1]), primal=primal)

    def components(
        self, problem: WordProblem, matrix: csr_array, rows: np.ndarray
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """After each epoch on some of the examples, the weights of each component."""
        return zip(averaged_perceptron(matrix[rows], problem.labels[rows]))

    def mixes(self, problem: WordProblem) -> np.ndarray:
        """The ways to weigh the components, as rows."""
        return np.ones((1, 1))


@dataclass(frozen=True, kw_only=True)
class MultiComponentPerceptron(Perceptron):
    """λ · the flat perceptron + (1 − λ) · one that learns from neighbouring synsets' glosses too.

    A word with no noun or verb sense in WordNet gets the flat perceptron alone.
    """

    neighbours: int = 100
    """k, the number of synsets that stand for a sense."""
    lambdas: Sequence[float] = (1.0, 0.5)
    """Cross-validation chooses one for each word."""
    mapping: str | None = None
    """A file like `EnglishLS.dictionary.mapping.xml`, for labels that are not WordNet keys."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting(1 <= self.neighbours <= 5000, "neighbours is 1 to 5000", self.neighbours)
        valid = bool(self.lambdas) and all(0 <= share <= 1 for share in self.lambdas)
        check_setting(valid, "lambdas lists numbers from 0 to 1", self.lambdas)
        check_setting(self.min_examples == 1, "With glosses, min_examples is 1", self.min_examples)

    def fit(self, examples: Examples) -> Experts:
        if examples.analyser.lang != "en" or not any(map(self._synsets, examples.inventory)):
            raise ConfigError(
                "The multi-component perceptron needs English noun or verb senses of WordNet. "
                "Label with sense keys, set `mapping`, or use kernel_wsd.perceptron.v1."
            )
        return super().fit(examples)

    def problems(self, examples: Examples, weights: dict[str, float]) -> Iterator[WordProblem]:
        return map(self._with_glosses, super().problems(examples, weights))

    def components(
        self, problem: WordProblem, matrix: csr_array, rows: np.ndarray
    ) -> Iterator[tuple[np.ndarray, ...]]:
        flat = super().components(problem, matrix, rows)
        if not isinstance(problem, GlossedProblem):
            return flat
        # Each sense has one pseudo-label, so the two components' columns correspond.
        labels = np.vstack([problem.labels, problem.gloss_labels])
        rows = np.append(rows, np.arange(len(problem.labels), len(labels)))
        glossed = averaged_perceptron(matrix[rows], labels[rows])
        return ((*first, second) for first, second in zip(flat, glossed, strict=True))

    def mixes(self, problem: WordProblem) -> np.ndarray:
        if not isinstance(problem, GlossedProblem):
            return super().mixes(problem)
        return np.array([(share, 1 - share) for share in self.lambdas])

    def _with_glosses(self, problem: WordProblem) -> WordProblem:
        examples, hierarchy = problem.examples, self._hierarchy
        keys = [examples.inventory.keys[row] for row in examples.inventory.sense_rows(problem.word)]
        sets = [
            {
                near
                for own in self._synsets(key)
                for near in hierarchy.neighbours(own, self.neighbours)
            }
            for key in keys
        ]
        if not (synsets := sorted(set().union(*sets))):
            return problem
        contexts, illustrated = gloss_contexts(
            hierarchy.wordnet, synsets, open_model("en").analyser
        )
        features = {}
        for name, own in problem.features.items():
            kernel = examples.kernels[name]
            assert isinstance(kernel, FeatureKernel)
            glosses = kernel.unit_features(contexts, examples.resources)
            if not isinstance(kernel, _UNORDERED):
                # A definition gives context words only.
                (glosses.values if isinstance(glosses, Sparse) else glosses)[~illustrated] = 0
            features[name] = stack([own, glosses])
        labels = np.array([[synset in near for near in sets] for synset in synsets])
        return GlossedProblem(examples, problem.weights, features, labels)

    def _synsets(self, sense: str) -> list[int]:
        return self._hierarchy.synsets(self._wordnet_keys.get(sense, (sense,)))

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(open_model("en").inventory)

    @cached_property
    def _wordnet_keys(self) -> dict[str, tuple[str, ...]]:
        return read_wordnet_mapping(Path(self.mapping)) if self.mapping else {}
