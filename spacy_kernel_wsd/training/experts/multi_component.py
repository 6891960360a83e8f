"""The second paper's word experts: the flat and the multi-component perceptron."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ...contexts.features import Sparse
from ...dictionaries.senseval import read_wordnet_mapping
from ...errors import ConfigError
from ...kernels.bags import BagOfWords, Domain, Topic
from ...kernels.base import FeatureKernel, check_setting
from ...model.components.experts import Experts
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
    mixes: np.ndarray
    """The ways to weigh the flat and the glossed component, as rows."""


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
        mixes = problem.mixes if isinstance(problem, GlossedProblem) else np.ones((1, 1))
        right = np.zeros((len(mixes), self.max_epochs))
        for fold in np.unique(folds[folds >= 0]):
            held = (folds == fold).nonzero()[0]
            if len(held) < len(folds):
                tested, rows = matrix[held], (folds != fold).nonzero()[0]
                by_epoch = islice(_components(problem, matrix, rows), self.max_epochs)
                scores = np.array([[tested @ part for part in parts] for parts in by_epoch])
                chosen = np.einsum("mc,ecis->meis", mixes, scores).argmax(axis=-1)
                right += labels[held, chosen].sum(axis=-1)
        # A tie goes to the first mix, and then to the most epochs, whose mean is the steadiest.
        mix, fewer = np.unravel_index(right[:, ::-1].argmax(), right.shape)
        final = _components(problem, matrix, np.arange(len(labels)))
        parts = next(islice(final, self.max_epochs - 1 - int(fewer), None))
        primal = np.tensordot(mixes[mix], np.array(parts), 1)
        return Solution(np.zeros(labels.shape[1]), primal=primal)


def _components(problem: WordProblem, matrix: csr_array, rows: np.ndarray) -> Iterator[tuple]:
    """After each epoch on some of the examples, the weights of each component."""
    runs = [averaged_perceptron(matrix[rows], problem.labels[rows])]
    if isinstance(problem, GlossedProblem):
        # Each sense has one pseudo-label, so the two components' columns correspond.
        labels = np.vstack([problem.labels, problem.gloss_labels])
        rows = np.append(rows, np.arange(len(problem.labels), len(labels)))
        runs.append(averaged_perceptron(matrix[rows], labels[rows]))
    return zip(*runs, strict=True)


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

    def _with_glosses(self, problem: WordProblem) -> WordProblem:
        examples, wordnet = problem.examples, self._hierarchy.wordnet
        keys = [examples.inventory.keys[row] for row in examples.inventory.sense_rows(problem.word)]
        around = partial(self._hierarchy.neighbours, count=self.neighbours)
        sets = [set().union(*map(around, self._synsets(key))) for key in keys]
        if not (synsets := sorted(set().union(*sets))):
            return problem
        contexts, illustrated = gloss_contexts(wordnet, synsets, open_model("en").analyser)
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
        mixes = np.array([(share, 1 - share) for share in self.lambdas])
        return GlossedProblem(examples, problem.weights, features, labels, mixes)

    def _synsets(self, sense: str) -> list[int]:
        """The noun and verb synsets of a label's WordNet keys."""
        wordnet = self._hierarchy.wordnet
        keys = [key for key in self._wordnet_keys.get(sense, (sense,)) if key in wordnet]
        return [wordnet.synset_row(key) for key in keys if wordnet[key].pos in ("NOUN", "VERB")]

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(open_model("en").inventory)

    @cached_property
    def _wordnet_keys(self) -> dict[str, tuple[str, ...]]:
        return read_wordnet_mapping(Path(self.mapping)) if self.mapping else {}
