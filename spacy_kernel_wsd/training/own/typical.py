"""A prior from definitions alone: a word's commonest sense tends to be defined in words like it."""

from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.preprocessing import normalize
from spacy.util import minibatch

from ...arrays import find
from ...model.components.prior import CAPITALISATIONS, Prior
from ...resources.domain_model import DomainModel
from ..components.prior import SenseFrequency
from ..examples import Examples
from ..experts.definitions import Definitions, gloss_docs
from ..fit import Recipe

GENERAL = "general"
"""The resource that is the domain model of the language's ready model."""
NEARBY = "general nearby"
"""The kernel over it that reads the words around a target."""
_LARGE = 200
"""With so many ambiguous words, a list is a language's dictionary, and not a field's glossary."""
_TRUST = 0.4
"""A dictionary's senses are closer than a glossary's, so a shared word says less."""


@dataclass(frozen=True)
class Typical:
    domains: dict[str, float] = field(default_factory=lambda: {GENERAL: 2.0, "field": 0.8})
    """The weight of the cosine of a word and its definition, in each domain model."""
    order: float = 0.5
    """That of the log of a sense's rank, if the dictionary puts the typical senses first."""
    weight: float = 1.0

    def fit(self, examples: Examples) -> Prior:
        if (key := repr(self)) not in examples.memo:
            scores = np.round(self._scores(examples) * 16).astype(np.float32) / 16
            examples.memo[key] = Prior(scores, np.zeros(CAPITALISATIONS, np.float32))
        return examples.memo[key]

    def _scores(self, examples: Examples) -> np.ndarray:
        inventory, analyser = examples.inventory, examples.analyser
        rows, scores = inventory.ambiguous.nonzero()[0], np.zeros(len(inventory))
        terms = np.fromiter(map(analyser.language.term, inventory.lemmas), np.uint64)
        words = inventory.sense_words
        for chunk in minibatch(rows.tolist(), 2000):
            tokens = analyser.read(list(gloss_docs(inventory, analyser, chunk)))
            for name, weight in self.domains.items():
                if isinstance(model := examples.resources.get(name), DomainModel):
                    found = model.rows(tokens)[:-1]
                    vectors = model.vectors[found] * model.weights[found, None]
                    sums = np.add.reduceat(vectors, tokens.doc_starts[:-1])
                    own = model.vectors[find(model.terms, terms[words[chunk]])]
                    scores[chunk] += weight * (normalize(sums) * own).sum(axis=1)
        ranks = np.log(np.arange(len(inventory)) - inventory.word_starts[words] + 1)
        scores, ranks = (
            x - (np.bincount(words, x) / inventory.polysemy)[words] for x in (scores, ranks)
        )
        # Their correlation must be two standard errors from none.
        is_ordered = -scores @ ranks > 2 * np.sqrt(scores @ scores * (ranks @ ranks) / len(rows))
        return scores - self.order * is_ordered * ranks


def with_typical(recipe: Recipe, examples: Examples) -> Recipe:
    """For a whole dictionary that has definitions, and no links, in a language but English."""
    inventory, learners = examples.inventory, dict(recipe.learners)
    defined = [name for name, each in learners.items() if isinstance(each, Definitions)]
    is_large = (inventory.polysemy > 1).sum() >= _LARGE and any(inventory.definitions)
    if inventory.lang == "en" or not (defined and is_large) or np.any(examples.lent):
        return recipe
    is_counted = bool(inventory.frequencies.any())
    for name, each in learners.items():
        if isinstance(each, Definitions):
            learners[name] = replace(each, weight=each.weight * _TRUST)
        elif isinstance(each, SenseFrequency) and not is_counted:
            learners[name] = replace(each, steepness=0)
    return replace(recipe, learners=learners | {"typical": Typical(order=0 if is_counted else 0.5)})
