"""Train a user's own senses, alone or on top of a base model."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...contexts.analyser import Analyser
from ...contexts.finder import Finder
from ...contexts.labelled import Instance
from ...corpora.docs import instances_of
from ...dictionaries.formats import Senses
from ...errors import ConfigError
from ...files.reading import refuse
from ...kernels.base import FeatureKernel
from ...kernels.contextual import Contextual
from ...model.layering import covered
from ...model.model import Model
from ..calibration import HeldOut
from ..examples import Examples, gather_examples
from ..experts.corrections import correct
from ..experts.definitions import gloss_docs, progress
from ..experts.learner import ExpertLearner
from ..fit import Recipe, equip, train
from ..privacy import without_names
from .dictionary import dictionaries_material, suited
from .material import corrects, own_material

# What a base's kernels weigh together, as a share of the recipe's own.
_ENCODER_SHARE = 1.0
_OTHER_SHARE = 0.2
_MOST_GLOSSES = 120_000

log = logging.getLogger(__name__)


class Lesson(NamedTuple):
    """The examples of one inventory, and how a model did on those that it had not seen."""

    examples: Examples
    held_out: HeldOut | None


def train_own(
    docs: Sequence[Doc],
    senses: Senses,
    analyser: Analyser,
    base: Model | None,
    recipe: Recipe,
    unlabeled: Callable[[], Iterable[Doc]] = tuple,
    nlp: Language | None = None,
) -> tuple[Model, list[Lesson]]:
    if senses.dictionaries:
        material, linked = dictionaries_material(docs, senses, analyser, base, nlp)
    else:
        material, linked = own_material(docs, senses.definitions, analyser, base, nlp), None
    recipe = suited(recipe, material.examples.inventory, linked)
    unhidden = material.examples
    own = _hiding_names(unhidden, recipe)
    material = material._replace(examples=own)

    def texts() -> Iterable[Doc]:
        # With no examples, the definitions may be all that a domain model can learn from.
        if senses.dictionaries or not own.natural.any():
            rows = range(0, len(own.inventory), len(own.inventory) // _MOST_GLOSSES + 1)
            yield from gloss_docs(own.inventory, analyser, progress(rows, "Domains"), True)
        yield from unlabeled()

    if base is None:
        model, held_out = train(material, recipe, texts)
        return model, [Lesson(own, held_out)]

    recipe = _with_kernels_of(base, recipe)
    keyed = _hiding_names(_corrections(docs, unhidden, base), recipe)
    layers, lessons = base.layers, []
    if len(own.inventory):
        model, held_out = train(material, recipe, texts)
        for lemma in () if senses.dictionaries else own.inventory.lemmas:
            if any(layer.inventory.words(lemma) for layer in layers[:-1]):
                log.warning("%r loses its senses in the base. To keep them, add their rows.", lemma)
        layers.insert(0, model)
        lessons.append(Lesson(own, held_out))
        keyed = replace(keyed, kernels=model.kernels, resources=model.resources)
    else:
        keyed = equip(keyed, recipe, unlabeled)
    if len(keyed):
        experts = [each for each in recipe.learners.values() if isinstance(each, ExpertLearner)]
        if not experts:
            raise ConfigError("Correcting a model needs a learner of word experts in the config.")
        layers[-1], held_out = correct(layers[-1], keyed, experts[0], recipe.folds, recipe.rounds)
        lessons.append(Lesson(keyed, held_out))
    model = layers.pop()
    for layer in reversed(layers):
        model = replace(layer, base=model)
    return model, lessons


def _hiding_names(examples: Examples, recipe: Recipe) -> Examples:
    if recipe.keep_names or not len(examples.inventory):
        return examples
    tokens = without_names(examples.contexts.tokens, spared=covered(examples.contexts)[1])
    return replace(examples, contexts=replace(examples.contexts, tokens=tokens), private=True)


def _corrections(docs: Sequence[Doc], own: Examples, base: Model) -> Examples:
    """The examples of WordNet's senses that the user's own words have left."""
    used, numbers = set(own.instances.tolist()), count()
    instances = [
        [
            each if next(numbers) not in used and corrects(each, base) else replace(each, senses=())
            for each in instances_of(doc)
        ]
        for doc in docs
    ]
    inventory, tokens = base.layers[-1].inventory, own.contexts.tokens
    keyed = gather_examples(tokens, instances, inventory, own.analyser, len(docs))
    _check_words(keyed, [each for in_doc in instances for each in in_doc], base.layers[-1].finder)
    return keyed


def _check_words(examples: Examples, instances: Sequence[Instance], finder: Finder) -> None:
    """Refuse a key of some other word than the one that its example marks."""
    contexts, problems = examples.contexts, []
    for word, first, number in zip(contexts.words, contexts.first, examples.instances, strict=True):
        each, lemma = instances[number], examples.inventory.lemmas[word]
        spelled = finder.lexicon.match(contexts.tokens, int(first), int(first) + 1).words
        if each.lemma != lemma and word not in spelled:
            problems.append(
                f"{each.place or each.id}: {each.senses[0]!r} is a sense of {lemma!r}, not of the "
                "word marked. List that word's keys with: kernel-wsd senses WORD"
            )
    refuse(problems)


def _with_kernels_of(base: Model, recipe: Recipe) -> Recipe:
    """The recipe, with the base's kernels and their resources under names that cannot clash."""
    bottom, prefix = base.layers[-1], "base "
    kernels: dict[str, Any] = {}
    resources: dict[str, Any] = {}
    for name, kernel in bottom.kernels.items():
        if isinstance(kernel, FeatureKernel):
            named = {key: value for key, value in vars(kernel).items() if isinstance(value, str)}
            used = {key: value for key, value in named.items() if value in bottom.resources}
            renamed = {key: prefix + value for key, value in used.items()}
            kernels[prefix + name] = replace(kernel, **renamed)  # type: ignore[type-var]
            for each in used.values():
                resources[prefix + each] = lambda corpus, made=bottom.resources[each]: made
    encoders = [name for name, kernel in kernels.items() if isinstance(kernel, Contextual)]
    others = [name for name in kernels if name not in encoders]
    shares = {name: _ENCODER_SHARE / len(encoders) for name in encoders}
    shares |= {name: _OTHER_SHARE / len(others) for name in others}
    learners = dict(recipe.learners)
    for name, learner in learners.items():
        if isinstance(learner, ExpertLearner):
            weights = learner.kernels or dict.fromkeys(recipe.kernels, 1.0)
            added = {each: share * sum(weights.values()) for each, share in shares.items()}
            learners[name] = replace(learner, kernels=weights | added)
    kernels, resources = recipe.kernels | kernels, recipe.resources | resources
    return replace(recipe, kernels=kernels, learners=learners, resources=resources)
