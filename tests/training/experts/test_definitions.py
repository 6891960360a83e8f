"""A definition scores its cosine with the context."""

import numpy as np
import pytest
from handmade import ANALYSER, bank_examples, bank_inventory, scores

from spacy_kernel_wsd import train
from spacy_kernel_wsd.inventory.entries import Synset
from spacy_kernel_wsd.kernels.bags import BagOfWords, Domain
from spacy_kernel_wsd.resources.domain_model import DomainModel
from spacy_kernel_wsd.training.experts.definitions import Definitions
from spacy_kernel_wsd.training.experts.expansions import looked_up


def definition_scores(kernel, inventory, text, **resources):
    rows = [(text, inventory.keys[0])]
    examples = bank_examples(inventory, rows, kernels={"only": kernel}, resources=resources)
    return scores(Definitions({"only": 2.0}, labels=0.25).fit(examples), examples)[0]


def test_a_label_counts_for_less_than_a_definition():
    inventory = bank_inventory(s1=Synset("river"), river_bank=Synset(), s3=Synset("money"))
    found = definition_scores(BagOfWords(), inventory, "the muddy old river bank")
    assert found == pytest.approx(2 * np.array([0.5, 0.25 * 0.5, 0]))


def test_in_a_domain_a_sense_with_no_definition_is_at_the_mean_of_the_others():
    terms = np.array([ANALYSER.language.term(word) for word in ("river", "mud", "money")], "u8")
    domain = DomainModel.build(terms, np.ones(3), np.array([[1, 0], [1, 0], [0, 1]]))
    inventory = bank_inventory(s1=Synset("river"), s2=Synset("money"), s3=Synset())
    found = definition_scores(Domain(), inventory, "mud bank", domain=domain)
    assert found == pytest.approx(2 * np.array([0.5, -0.5, 0]))


@pytest.mark.parametrize(
    "definitions, weight",
    [(("basic network kit", "Bay Area News Kiosk"), 6), (("kit for a network", "a kiosk"), 2)],
)
def test_expansions_have_weights_of_their_own(definitions, weight):
    inventory = bank_inventory(s1=Synset(definitions[0]), s2=Synset(definitions[1]))
    examples = bank_examples(inventory, [("kit bank", "s1")], kernels={"only": BagOfWords()})
    learners = Definitions({"only": 2.0}, {"only": 6.0}), Definitions({"only": 1.0})
    found, unit = (scores(each.fit(examples), examples)[0] for each in learners)
    assert unit[0] > 0 and found == pytest.approx(weight * unit)


def test_the_shorter_expansion_is_ahead():
    short, long = Synset("basic network"), Synset("Bay Area News Kiosk")
    examples = bank_examples(bank_inventory(s1=short, s2=long), [("a bank", "s1")])
    first, second = scores(Definitions({}, {"any": 1.0}, brevity=2.0).fit(examples), examples)[0][
        :2
    ]
    assert first - second == pytest.approx(2 * np.log(4 / 2))


def test_an_expansion_is_looked_up_in_wordnet():
    assert "poisonous gas" in looked_up("Carbon Monoxide") and not looked_up("Casual Osprey")


def test_the_word_vectors_know_names_that_no_definition_has():
    expansions = "Football Club Barcelona", "file control block"
    nlp = train(senses=[{"word": "FCB", "sense": x, "definition": x} for x in expansions]).nlp
    texts = "Ronaldo scored twice against FCB.", "Linux never had an FCB."
    assert [nlp(text)._.senses[0]["sense"] for text in texts] == list(expansions)
