"""A training set and a test set, prepared so that many SVMs can share their Gram matrices."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from spacy.tokens import Doc

from spacy_kernel_wsd.arrays import Ragged, changes
from spacy_kernel_wsd.contexts.given import given_targets
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.contexts.targets import Contexts
from spacy_kernel_wsd.corpora.docs import instances_of
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.training.calibration import assign_folds
from spacy_kernel_wsd.training.examples import Examples
from spacy_kernel_wsd.training.experts.cross_validation import TunedSvm
from spacy_kernel_wsd.training.experts.svm import Svm, random_ranks, random_senses
from spacy_kernel_wsd.training.experts.trials import Term, Trial, run_trials
from spacy_kernel_wsd.training.fit import Material, Recipe, equip
from spacy_kernel_wsd.training.resources.domains import Corpus, Maker

Name = TypeVar("Name")
Machine = TypeVar("Machine", bound=Svm)
Answers = dict[str, str]
_FOLDS = 5


class System(NamedTuple):
    """An SVM on a sum of kernels."""

    svm: Svm
    terms: dict[str, Term]
    share: float = 1.0
    """How much of each word's training data it gets."""
    seed: int = 0
    """Decides which part that is."""
    skipped: Container[str] = ()
    """Test instances that it need not answer."""

    def only(self, *names: str) -> "System":
        """With just these kernels, less those that the config or the language lacks."""
        return self._replace(terms={name: self.terms[name] for name in names if name in self.terms})


@dataclass(frozen=True, eq=False)
class Task:
    training: Examples
    examples: Examples
    """The training examples, then the test targets, which have no labels."""
    ids: list[str]
    """Of each row of `examples`."""
    splits: list[tuple[np.ndarray, np.ndarray]]
    """Which rows to train on and which to test."""
    gold: dict[str, tuple[str, ...]]
    unlabeled: Callable[[], Iterable[Doc]] = tuple
    _resources: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def by_folds(cls, material: Material, docs: Sequence[Doc]) -> "Task":
        """Cross-validation, for a set that has no test part."""
        examples, flat = material.examples, [each for doc in docs for each in instances_of(doc)]
        folds = assign_folds(examples, _FOLDS)
        splits = [(folds != fold, folds == fold) for fold in range(_FOLDS)]
        ids = [flat[number].id for number in examples.instances]
        return cls(examples, examples, ids, splits, {each.id: each.senses for each in flat})

    @classmethod
    def by_test_set(
        cls,
        material: Material,
        docs: Sequence[Doc],
        test_docs: Sequence[Doc],
        instances: Sequence[Sequence[Instance]],
    ) -> "Task":
        """`docs` are the material's. A test target with no lemma is read as its likeliest word."""
        training, flat = material.examples, [each for in_doc in instances for each in in_doc]
        # The training documents come first, so their targets keep their positions.
        tokens = training.analyser.read([*docs, *test_docs])
        listed = [*[()] * len(docs), *instances]
        targets = given_targets(tokens, listed, training.inventory, material.finder)
        order = np.lexsort((-targets.weights, targets.expressions))
        likeliest = order[changes(targets.expressions[order])]
        parts = training.contexts, targets.contexts.take(likeliest)
        columns = zip(*((c.words, c.first, c.last, c.particle) for c in parts), strict=True)
        contexts = Contexts(tokens, *map(np.concatenate, columns))
        starts = np.pad(training.labels.starts, (0, len(likeliest)), "edge")
        rows, labels = np.arange(len(contexts)), Ragged(starts, training.labels.values)
        known = rows < len(training)
        examples = replace(
            training, contexts=contexts, labels=labels, natural=known, instances=rows
        )
        ids = [""] * len(training) + [flat[n].id for n in targets.expressions[likeliest]]
        return cls(training, examples, ids, [(known, ~known)], {x.id: x.senses for x in flat})

    def equipped(self, recipe: Recipe) -> Examples:
        """The training examples with a recipe's kernels. Each resource is made only once."""
        makers = {name: partial(self._resource, make) for name, make in recipe.resources.items()}
        return equip(self.training, replace(recipe, resources=dict(makers)), self.unlabeled)

    def system(self, recipe: Recipe, every_kernel: bool = False) -> System:
        svm, examples = svm_of(recipe, Svm), self.equipped(recipe)
        weights = examples.usable(None if every_kernel else svm.kernels)
        terms = {n: Term(examples.kernels[n], examples.resources, w) for n, w in weights.items()}
        return System(svm, terms)

    def with_best_C(self, systems: dict[str, System], tuned: Recipe) -> dict[str, System]:
        """Each system with the C of a tuned recipe that does best in folds of the training set."""
        chosen, search = {}, svm_of(tuned, TunedSvm)
        for name, system in systems.items():
            if system.terms:
                kernels = {key: term.kernel for key, term in system.terms.items()}
                weights = {key: term.weight for key, term in system.terms.items()}
                resources = next(iter(system.terms.values())).resources
                examples = replace(self.training, kernels=kernels, resources=resources)
                svm, _ = replace(search, kernels=weights, grids={}).tune(examples)
                chosen[name] = system._replace(svm=replace(system.svm, C=svm.C))
        return chosen

    def run(self, systems: Mapping[Name, System]) -> dict[Name, Answers]:
        """Each system's answers. One with no kernels is left out."""
        systems = {name: system for name, system in systems.items() if system.terms}
        inventory, words = self.examples.inventory, self.examples.contexts.words
        tested = np.any([test for _, test in self.splits], axis=0)
        wanted = {
            name: tested & [id not in system.skipped for id in self.ids]
            for name, system in systems.items()
        }
        trials = [
            Trial(
                [*each.terms.values()], each.svm.C, self._sample(each, train), test & wanted[name]
            )
            for name, each in systems.items()
            for train, test in self.splits
        ]
        chosen = run_trials(self.examples, trials).reshape(len(systems), len(self.splits), -1)
        answers = {}
        for (name, system), senses in zip(systems.items(), chosen.max(axis=1), strict=True):
            unseen = random_senses(inventory) if system.svm.random_sense else inventory.word_starts
            answers[name] = self._answers(np.where(senses < 0, unseen[words], senses), wanted[name])
        return answers

    def first_senses(self) -> Answers:
        senses = self.examples.inventory.word_starts[self.examples.contexts.words]
        return self._answers(senses, self.splits[0][1])

    def most_frequent_senses(self) -> Answers:
        inventory = self.examples.inventory
        answers: Answers = {}
        for train, test in self.splits:
            counts = np.bincount(self.examples.take(train).labels.values, minlength=len(inventory))
            commonest = np.lexsort((-counts, inventory.sense_words))[inventory.word_starts[:-1]]
            answers |= self._answers(commonest[self.examples.contexts.words], test)
        return answers

    def _sample(self, system: System, train: np.ndarray) -> np.ndarray:
        rows = train.nonzero()[0]
        words = self.examples.contexts.words[rows]
        sizes = np.maximum(np.rint(np.bincount(words) * system.share), 1)
        kept = system.svm.sample(words) & (random_ranks(words, system.seed) < sizes[words])
        return np.isin(np.arange(len(train)), rows[kept])

    def _answers(self, senses: np.ndarray, tested: np.ndarray) -> Answers:
        keys = self.examples.inventory.keys
        return {self.ids[row]: keys[senses[row]] for row in tested.nonzero()[0]}

    def _resource(self, make: Maker, corpus: Corpus) -> Any:
        if repr(make) not in self._resources:
            self._resources[repr(make)] = make(corpus)
        return self._resources[repr(make)]


def svm_of(recipe: Recipe, kind: type[Machine]) -> Machine:
    svm, *others = recipe.learners.values()
    if others or not isinstance(svm, kind):
        raise ConfigError(
            f"For the first paper's tables, the config's one learner must be a {kind.__name__}. "
            "Run other learners with `kernel-wsd train --config` and `kernel-wsd evaluate`."
        )
    return svm
