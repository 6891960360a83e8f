"""An upper layer has the first claim on a word that both layers know."""

import pytest
from handmade import ANALYSER, inventory_of

from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.model.layering import Selection, answer, find_targets
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.training.finder import plain_finder


def layer(*words, base=None):
    inventory = inventory_of(*words)
    return Model(ANALYSER, inventory, plain_finder(inventory, ANALYSER), {}, {}, {}, {}, base=base)


@pytest.fixture(scope="module")
def model():
    return layer("bank/", base=layer("bank/NOUN", "river/NOUN"))


def test_each_token_is_found_by_one_layer(model):
    found = find_targets(model, ANALYSER.read_texts(["river bank"]), Selection())
    assert [targets.contexts.first.tolist() for _, targets in found] == [[1], [0]]


def test_a_given_instance_is_answered_by_the_top_layer_that_knows_it(model):
    instances = [Instance("a", ((0, 5),)), Instance("b", ((6, 10),))]
    answers = answer(model, ANALYSER.read_texts(["river bank"]), [instances])
    assert [each.sense for each in answers] == ["river/NOUN", "bank/"]
