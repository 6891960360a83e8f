"""A training set and a test set, on which a recipe is trained and answers like any other model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from spacy.tokens import Doc

from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.contexts.tokens import Tokens
from spacy_kernel_wsd.corpora.docs import instances_of
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.model.layering import answer
from spacy_kernel_wsd.training.calibration import assign_folds
from spacy_kernel_wsd.training.examples import Examples
from spacy_kernel_wsd.training.experts.svm import Svm, random_ranks
from spacy_kernel_wsd.training.fit import Material, Recipe, equip, train
from spacy_kernel_wsd.training.resources.domains import Corpus, Maker

Machine = TypeVar("Machine", bound=Svm)
Answers = dict[str, str]
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Task:
    material: Material
    tokens: Tokens
    """Of the test documents."""
    splits: list[tuple[Examples, Sequence[Sequence[Instance]]]]
    """What to learn from, and what to answer in each test document."""
    gold: dict[str, tuple[str, ...]]
    unlabeled: Callable[[], Iterable[Doc]] = tuple
    _resources: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def by_folds(cls, material: Material, docs: Sequence[Doc]) -> "Task":
        """Cross-validation, for a set that has no test part."""
        examples, instances = material.examples, [instances_of(doc) for doc in docs]
        flat, folds = [x for in_doc in instances for x in in_doc], assign_folds(examples, _FOLDS)
        task = cls(material, examples.contexts.tokens, [], {x.id: x.senses for x in flat})
        for fold in range(_FOLDS):
            held = {flat[number].id for number in examples.instances[folds == fold]}
            tested = [[each for each in in_doc if each.id in held] for in_doc in instances]
            task.splits.append((examples.take(folds != fold), tested))
        return task

    @classmethod
    def by_test_set(
        cls, material: Material, tokens: Tokens, instances: Sequence[Sequence[Instance]]
    ) -> "Task":
        gold = {each.id: each.senses for in_doc in instances for each in in_doc}
        return cls(material, tokens, [(material.examples, instances)], gold)

    def equipped(self, recipe: Recipe) -> Examples:
        return equip(self.material.examples, self._sharing(recipe), self.unlabeled)

    def only(self, recipe: Recipe, *names: str) -> Recipe | None:
        """An SVM's recipe with just these kernels, less those that the language cannot have."""
        given, workable = svm_of(recipe, Svm).kernels or {}, self.equipped(recipe).kernels
        kernels = {name: workable[name] for name in names if name in workable}
        weights = {name: given.get(name, 1.0) for name in kernels}
        return replace(with_svm(recipe, kernels=weights), kernels=kernels) if kernels else None

    def run(self, recipe: Recipe, share: float = 1.0, seed: int = 0) -> Answers:
        """Train on a share of each word's examples, which the seed picks, and answer the test."""
        recipe = self._sharing(recipe)
        answers: Answers = {}
        for examples, instances in self.splits:
            words = examples.contexts.words
            sizes = np.maximum(np.rint(np.bincount(words) * share), 1)
            sample = examples.take(random_ranks(words, seed) < sizes[words])
            model = train(self.material._replace(examples=sample), recipe, self.unlabeled).model
            ids = (each.id for in_doc in instances for each in in_doc)
            found = zip(ids, answer(model, self.tokens, instances), strict=True)
            answers |= {id: each.sense for id, each in found if each}
        return answers

    def _sharing(self, recipe: Recipe) -> Recipe:
        """The recipe, with each resource made only once for all the runs."""
        makers = {name: partial(self._resource, make) for name, make in recipe.resources.items()}
        return replace(recipe, resources=dict(makers))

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


def with_svm(recipe: Recipe, **settings: Any) -> Recipe:
    return replace(recipe, learners={"svm": replace(svm_of(recipe, Svm), **settings)})
