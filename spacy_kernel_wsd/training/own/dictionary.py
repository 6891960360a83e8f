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
from ...dictionaries.dictionary import Dictionary, compile_inventory
from ...dictionaries.formats import Senses
from ...inventory.table import OWN, Inventory, Synset
from ...model.linked import Linked
from ...model.model import Model
from ..components.linked import Lender, link
from ..components.prior import SenseFrequency
from ..examples import Examples, gather_examples
from ..experts.definitions import Definitions, progress
from ..experts.learner import ExpertLearner
from ..finder import plain_finder
from ..fit import Material, Recipe

_LEVELS = 127


def dictionaries_material(
    docs: Sequence[Doc],
    senses: Senses,
    analyser: Analyser,
    base: Model | None,
    nlp: Language | None,
) -> tuple[Material, Linked | None]:
    """The dictionaries alone say which words and senses there are. Tables count as one more."""
    glossary, language = Dictionary(OWN), analyser.language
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
    dictionaries = [each for each in (glossary, *senses.dictionaries) if each.entries]
    inventory = compile_inventory(dictionaries, analyser.lang)
    spelled = [each for dictionary in dictionaries for each in dictionary.forms]
    plurals = (each for dictionary in dictionaries for each in dictionary.entries)
    spelled += [
        (language.plural(lemma), lemma, pos)
        for lemma, pos in dict.fromkeys(each[:2] for each in plurals)
        if pos in ("NOUN", "") and not language.knows(lemma)
    ]
    forms = [(form, row) for form, *word in spelled for row in inventory.words(*word)[:1]]
    stops = language.function_words
    is_stop = [all(word in stops for word in lemma.split("_")) for lemma in inventory.lemmas]
    finder = replace(plain_finder(inventory, analyser, forms), stops=np.array(is_stop))
    instances = [instances_of(doc) for doc in docs]
    linked = link(inventory, base)
    lent = linked.rows >= 0 if linked else False
    examples = illustrated(docs, instances, inventory, analyser, nlp, lent)
    return Material(replace(examples, lent=lent), finder), linked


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


def suited(recipe: Recipe, inventory: Inventory, linked: Linked | None) -> Recipe:
    """With a prior where order or counts mean something, and small weights for a dictionary."""
    learners, is_own = dict(recipe.learners), inventory.id == OWN
    has_prior = any(isinstance(each, SenseFrequency) for each in learners.values())
    if not has_prior and (not is_own or inventory.frequencies.any()):
        learners["prior"] = SenseFrequency(listed=0.8, weight=0.5)
    if linked:
        learners["linked"] = Lender(linked)
    for name, each in learners.items():
        if not is_own and isinstance(each, ExpertLearner | Definitions):
            learners[name] = replace(each, levels=each.levels or _LEVELS)
    return replace(recipe, learners=learners)
