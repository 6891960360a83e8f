"""From labelled Docs and a recipe to a finished model."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..contexts.analyser import Analyser
from ..contexts.finder import Finder
from ..contexts.given import locate
from ..contexts.labelled import NO_WORD
from ..contexts.tokens import Tokens
from ..corpora.docs import instances_of, is_complete
from ..dictionaries.wordnet import read_morphology, read_wordnet
from ..errors import DataError
from ..kernels.base import Kernel, check_setting
from ..languages.choice import bare_language
from ..languages.english.language import English
from ..model.model import Model
from ..model.saving.schema import kernel_name
from .calibration import HeldOut, calibrate, calibrate_on
from .components.doubt import DoubtLearner
from .examples import Examples, Learner, check_kernel_names, gather_examples
from .finder import learn_finder, plain_finder
from .resources.domains import Corpus, Maker
from .tagger import learn_tagger

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    """The parts of a config that say how to learn."""

    kernels: dict[str, Kernel]
    learners: dict[str, Learner]
    resources: dict[str, Maker] = field(default_factory=dict)
    folds: int = 5
    rounds: int = 0
    """How many of the folds are held out in turn, to weigh the components and calibrate."""
    discounts: dict[str, float] = field(default_factory=dict)
    """Factors on the weights of components that held-out examples flatter."""
    rare_weight: float = 1.0
    """What an example of a sense with no natural example counts for, among held-out ones."""
    keep_names: bool = False
    """Whether a user's own senses may be learned from names and long numbers too."""
    rivals: Sequence[str] = ()
    """The kernels by which a user's own senses compete with their words' other meanings."""
    doubt: dict[str, Any] | None = None
    """The settings of `DoubtLearner`; without them, the model never finds that no sense fits."""

    def __post_init__(self) -> None:
        check_setting(self.folds >= 2, "folds is at least 2", self.folds)
        check_setting(bool(self.learners), "learners has at least one", self.learners)
        known = self.discounts.keys() <= self.learners.keys()
        check_setting(known, "discounts has the names of learners", self.discounts)
        for kernel in self.kernels.values():
            # Fail now rather than after training.
            kernel_name(kernel)
        for learner in self.learners.values():
            check_kernel_names(learner, self.kernels)


class Material(NamedTuple):
    """Examples, and the finder for their inventory."""

    examples: Examples
    finder: Finder
    calibration: Examples | None = None
    """Held-out examples, on which to weigh the components in place of folds."""


class Trained(NamedTuple):
    model: Model
    held_out: HeldOut | None


def train(
    material: Material, recipe: Recipe, unlabeled: Callable[[], Iterable[Doc]] = tuple
) -> Trained:
    examples = equip(material.examples, recipe, unlabeled)
    learners = dict(recipe.learners)
    for name, learner in recipe.learners.items():
        # A learner may first choose its own settings, and the kernels'.
        if hasattr(learner, "tune"):
            learners[name], kernels = learner.tune(examples)
            examples = replace(examples, kernels=kernels)
    weights, held_out = calibrate(examples, learners, recipe.folds, recipe.rounds)
    components = {name: learner.fit(examples) for name, learner in learners.items()}
    if material.calibration:
        held = replace(material.calibration, kernels=examples.kernels, resources=examples.resources)
        is_rare = ~examples.seen[held.first_labels]
        weights, held_out = calibrate_on(
            held, learners, components, np.where(is_rare, recipe.rare_weight, 1)
        )
    weights = {name: weight * recipe.discounts.get(name, 1) for name, weight in weights.items()}
    parts = dict(examples.resources), dict(examples.kernels), components, weights
    model = Model(
        examples.analyser, examples.inventory, material.finder, *parts, seen=examples.seen
    )
    if recipe.doubt is not None and held_out:
        model = replace(model, doubt=DoubtLearner(**recipe.doubt).fit(model, held_out))
    return Trained(model, held_out)


def equip(
    examples: Examples, recipe: Recipe, unlabeled: Callable[[], Iterable[Doc]] = tuple
) -> Examples:
    """The examples with a recipe's resources made, and those of its kernels that can work."""
    tokens = examples.contexts.tokens
    corpus = Corpus(tokens, examples.inventory, examples.analyser, unlabeled, examples.private)
    resources = {name: make(corpus) for name, make in recipe.resources.items()}
    return replace(examples, kernels=_workable(recipe.kernels, tokens), resources=resources)


def wordnet_dictionary(path: Path, lang: str) -> Model:
    """A wordnet as a model that has learned nothing yet."""
    inventory, language = read_wordnet(path, lang), bare_language(lang)
    if isinstance(language, English):
        language = replace(language, morphology=read_morphology(path))
    analyser = Analyser(language)
    return Model(analyser, inventory, plain_finder(inventory, analyser), {}, {}, {}, {})


def dictionary_material(
    dictionary: Model,
    docs: Sequence[Doc],
    illustrations: Sequence[Doc],
    variants: Sequence[Doc] = (),
    calibration: Sequence[Doc] = (),
    distilled: Sequence[Doc] = (),
) -> Material:
    """With a model's inventory, tagger and finder. Those that it lacks are learned."""
    analyser, finder, language = (
        dictionary.analyser,
        dictionary.finder,
        dictionary.analyser.language,
    )
    everything = [*docs, *illustrations]
    if isinstance(language, English) and not language.tagger:
        tagger = learn_tagger(analyser.read(everything))
        analyser = replace(analyser, language=replace(language, tagger=tagger)).knowing(everything)
    sizes = np.cumsum([len(everything), len(variants)])
    everything = [*everything, *variants, *distilled]
    tokens, instances = analyser.read(everything), [instances_of(doc) for doc in everything]
    examples = _some(gather_examples(tokens, instances, dictionary.inventory, analyser, len(docs)))
    if finder.weights is None:
        nothing = np.array([NO_WORD in each.senses for in_doc in instances for each in in_doc])
        complete, marked = [is_complete(doc) for doc in everything], locate(tokens, instances)
        gold = examples.take(examples.docs < sizes[1])
        finder = learn_finder(finder, gold, complete, marked, nothing)
    is_variant = (examples.docs >= sizes[0]) & (examples.docs < sizes[1])
    held = analyser.read(calibration), [instances_of(doc) for doc in calibration]
    held_out = gather_examples(*held, dictionary.inventory, analyser, len(calibration))
    return Material(examples.take(~is_variant), finder, held_out)


def _some(examples: Examples) -> Examples:
    if not len(examples):
        raise DataError(
            'The training data has no WordNet sense keys. Put them in doc.spans["senses"], or set '
            "inventory = null to learn your own labels."
        )
    return examples


def _workable(kernels: dict[str, Kernel], tokens: Tokens) -> dict[str, Kernel]:
    present = {"": True, "tags": tokens.tags.any(), "parse": tokens.deps.any()}
    for need, tool in (("tags", "tagger"), ("parse", "parser")):
        names = [name for name, kernel in kernels.items() if kernel.needs == need]
        if names and len(tokens) and not present[need]:
            log.warning(
                "The pipeline has no %s, so these kernels are left out: %s.", tool, ", ".join(names)
            )
    return {name: kernel for name, kernel in kernels.items() if present[kernel.needs]}
