"""An inventory, a finder and examples from whole dictionaries."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ...contexts.analyser import Analyser
from ...contexts.spellings import singulars
from ...corpora.docs import instances_of, to_docs
from ...corpora.gloss_examples import synset_examples
from ...dictionaries.dictionary import Dictionary, join
from ...dictionaries.formats import Senses
from ...inventory.entries import Synset
from ...inventory.table import OWN, Inventory
from ...kernels.bags import BagOfWords
from ...model.components.linked import Linked
from ...model.model import Model
from ..components.linked import Lender, link
from ..components.prior import SenseFrequency
from ..examples import Examples, gather_examples
from ..experts.definitions import Definitions, progress
from ..experts.learner import ExpertLearner
from ..fit import Material, Recipe
from ..wordnets.links import Wordnet, linked_wordnet
from .finders import dictionary_finder
from .typical import with_typical

_LEVELS = 127
_SENTENCE, _PASSAGE = 25, 50
"""Tokens on each side of a target."""


def dictionaries_material(
    docs: Sequence[Doc],
    senses: Senses,
    analyser: Analyser,
    base: Model | None,
    nlp: Language | None,
    recipe: Recipe,
) -> tuple[Material, Linked | Wordnet | None]:
    """The dictionaries alone say which words and senses there are. Tables count as one more."""
    glossary = Dictionary(OWN)
    for row, each in enumerate(senses.definitions):
        glossary.add(
            each.word.upper() if each.in_capitals else each.word,
            each.pos,
            each.sense,
            row,
            each.uses,
        )
        glossary.synsets.append(Synset(each.definition, "", each.synonyms, each.examples))
        glossary.forms += [(form, each.word, each.pos) for form in each.forms]
    whole = join([each for each in (glossary, *senses.dictionaries) if each.entries])
    wordnet = linked_wordnet(whole, analyser.lang, recipe)
    inventory = wordnet.inventory if wordnet else whole.inventory(analyser.lang)
    linked = link(inventory, base)
    lent = linked.rows >= 0 if linked else wordnet.english >= 0 if wordnet else False
    instances = [instances_of(doc) for doc in docs]
    examples = illustrated(docs, instances, inventory, analyser, nlp, lent)
    finder = dictionary_finder(inventory, analyser, whole.forms, wordnet)
    return Material(replace(examples, lent=lent), finder), linked or wordnet


def illustrated(
    docs: Sequence[Doc],
    instances: list,
    inventory: Inventory,
    analyser: Analyser,
    nlp: Language | None,
    lent: np.ndarray | bool = False,
) -> Examples:
    """The documents' examples, and the inventory's own."""

    def bases(form: str) -> list[str]:
        return [*analyser.bases(form), *singulars(form)]

    shown = np.array([bool(each) for each in inventory.examples], bool)[inventory.synsets]
    useful = inventory.ambiguous | (inventory.id == OWN)
    synsets = inventory.synsets[shown & useful & np.logical_not(lent)]
    if not len(synsets):
        return gather_examples(analyser.read(docs), instances, inventory, analyser, len(docs))
    rows = progress(np.unique(synsets), "Examples")
    texts = (text for row in rows for text in synset_examples(inventory, row, bases))
    further = list(to_docs(texts, nlp or spacy.blank(analyser.lang)))
    tokens, instances = analyser.read([*docs, *further]), [*instances, *map(instances_of, further)]
    examples = gather_examples(tokens, instances, inventory, analyser, len(docs))
    whole = inventory.throughout(np.bincount(examples.labels.values, minlength=len(inventory)) > 0)
    return replace(examples, partial=~whole)


def suited(recipe: Recipe, examples: Examples, linked: Linked | Wordnet | None) -> Recipe:
    """With a prior where order or counts mean something, and small weights for a dictionary."""
    learners, inventory = dict(recipe.learners), examples.inventory
    is_own = inventory.id == OWN
    has_prior = any(isinstance(each, SenseFrequency) for each in learners.values())
    if not has_prior and (not is_own or inventory.frequencies.any()):
        learners["prior"] = SenseFrequency(listed=0.8, weight=0.7)
    if isinstance(linked, Linked):
        learners["linked"] = Lender(linked)
    for name, each in learners.items():
        if not is_own and isinstance(each, ExpertLearner | Definitions):
            learners[name] = replace(each, levels=each.levels or _LEVELS)
    recipe = with_typical(replace(recipe, learners=learners), examples)
    if not is_own and not examples.natural.any():
        recipe = _for_sentences(recipe)
    return linked.suited(recipe, examples) if isinstance(linked, Wordnet) else recipe


def _for_sentences(recipe: Recipe) -> Recipe:
    """A dictionary's own examples are single sentences, which teach nothing of a wider window."""
    kernels, learners = dict(recipe.kernels), dict(recipe.learners)
    wide = {name for name, each in kernels.items() if getattr(each, "window", 0) >= _PASSAGE}
    for name, each in recipe.learners.items():
        if isinstance(each, ExpertLearner) and each.kernels and each.kernels.keys() - wide:
            narrow = {key: weight for key, weight in each.kernels.items() if key not in wide}
            learners[name] = replace(each, kernels=narrow)
    for name in wide:
        # A shared word says little from afar, and looking each one up is much of the cost.
        if isinstance(kernel := kernels[name], BagOfWords):
            kernels[name] = replace(kernel, window=_SENTENCE)
    return replace(recipe, kernels=kernels, learners=learners)
