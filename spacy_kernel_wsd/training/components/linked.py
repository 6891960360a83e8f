"""Lend a dictionary's senses what a model has learnt for the same senses of WordNet 3.0."""

from dataclasses import dataclass

import numpy as np

from ...inventory.pos import PARTS_OF_SPEECH
from ...inventory.table import Inventory
from ...model.components.linked import Linked
from ...model.model import Model
from ...model.opening import open_model
from ..examples import Examples


@dataclass(frozen=True)
class Lender:
    component: Linked
    weight: float = 1.0

    def fit(self, examples: Examples) -> Linked:
        return self.component


def link(inventory: Inventory, base: Model | None) -> Linked | None:
    """To the base if that is of WordNet, or else to `en`. Only English senses can be shared."""
    if inventory.lang != "en" or not any(inventory.links):
        return None
    model = base.layers[-1] if base and base.layers[-1].inventory.is_wordnet else open_model("en")
    wordnet, rows = model.inventory, np.full(len(inventory), -1, np.int32)
    for word, lemma in enumerate(inventory.lemmas):
        for other in wordnet.words(lemma, PARTS_OF_SPEECH[inventory.word_pos[word]])[:1]:
            known = {wordnet.synset_ids[wordnet.synsets[x]]: x for x in wordnet.sense_rows(other)}
            for row in inventory.sense_rows(word):
                rows[row] = known.get(inventory.links[inventory.synsets[row]], -1)
    return Linked(model, rows)
