"""Train a user's own senses, alone or on top of a base model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...contexts.analyser import Analyser
from ...contexts.finder import Finder
from ...contexts.labelled import Instance
from ...corpora.docs import instances_of
from ...dictionaries.formats import Senses
from ...errors import ConfigError
from ...files.reading import refuse
from ...inventory.table import OWN
from ...model.layering import covered
from ...model.model import Model
from ..calibration import HeldOut
from ..examples import Examples, gather_examples
from ..experts.corrections import correct
from ..experts.definitions import gloss_docs, progress
from ..experts.learner import ExpertLearner
from ..fit import Recipe, equip, train
from ..privacy import without_names
from ..spaces.rivals import RivalLearner
from ..wordnets.links import Wordnet
from .based import with_base
from .dictionary import dictionaries_material, suited
from .linked_rivals import LinkedRivalLearner
from .material import corrects, own_material
from .typical import NEARBY

_MOST_GLOSSES = 120_000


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
    lender, base = base, base if base and base.has_senses else None
    if senses.dictionaries:
        material, linked = dictionaries_material(docs, senses, analyser, base, nlp, recipe)
    else:
        material, linked = own_material(docs, senses.definitions, analyser, base, nlp), None
    recipe = suited(recipe, material.examples, linked)
    recipe = with_base(recipe, lender) if lender else recipe
    unhidden = material.examples
    own = _hiding_names(unhidden, recipe)
    material = material._replace(examples=own)

    def texts() -> Iterable[Doc]:
        # With no examples, the definitions may be all that a domain model can learn from.
        if senses.dictionaries or not own.natural.any():
            rows = range(0, len(own.inventory), len(own.inventory) // _MOST_GLOSSES + 1)
            yield from gloss_docs(own.inventory, analyser, progress(rows, "Domains"), True)
        yield from unlabeled()

    def learn() -> tuple[Model, HeldOut | None]:
        model, held_out = train(material, recipe, texts)
        if recipe.rivals and own.inventory.id == OWN:
            equipped = replace(own, kernels=model.kernels, resources=model.resources)
            learner = LinkedRivalLearner if NEARBY in recipe.rivals else RivalLearner
            rivals = learner(equipped, recipe.rivals, senses.definitions, lender).fit()
            model = replace(model, rivals=rivals)
        return linked.with_doubt(model) if isinstance(linked, Wordnet) else model, held_out

    if base is None:
        model, held_out = learn()
        return model, [Lesson(own, held_out)]

    keyed = _hiding_names(_corrections(docs, unhidden, base), recipe)
    layers, lessons = base.layers, []
    if len(own.inventory):
        model, held_out = learn()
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
    """The examples of the base's senses that the user's own words have left."""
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
