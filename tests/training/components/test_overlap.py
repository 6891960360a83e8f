"""Gloss overlap, and the bags of words that it is made from, against sums made by hand."""

from math import log, sqrt

import numpy as np
import pytest
from handmade import ANALYSER, bank_examples, bank_inventory, scores

from spacy_kernel_wsd.inventory.entries import Synset
from spacy_kernel_wsd.resources.domain_model import DomainModel
from spacy_kernel_wsd.training.components.overlap import GlossOverlap
from spacy_kernel_wsd.training.resources.glosses import gloss_counts

IDF = {"bank": 1.0, "river": 3.0, "mud": 4.0, "money": 2.0, "the": 0.0}
TERMS = np.array([ANALYSER.language.term(word) for word in IDF], np.uint64)
DOMAIN = DomainModel.build(TERMS, np.array(list(IDF.values())), np.ones((len(IDF), 1)))
INVENTORY = bank_inventory(shore=Synset("river mud"), lender=Synset("money money bank"))


def overlaps(texts, **settings):
    examples = bank_examples(
        INVENTORY, [(text, "shore") for text in texts], resources={"domain": DOMAIN}
    )
    return scores(GlossOverlap(decay=0.5, **settings).fit(examples), examples)


def test_scores_are_cosines_with_the_faded_context():
    found = overlaps(["mud the bank river river bank", "money . river bank"])
    # The signatures are log(1 + count) · IDF at unit length, so the shore's is (3, 4) / 5.
    money = 2 * log(3) / sqrt((2 * log(3)) ** 2 + log(2) ** 2)
    river, mud = 3 * (1 / 2 + 1 / 4), 4 / 4
    first = np.array([0.6 * sqrt(river) + 0.8 * sqrt(mud), 0]) / sqrt(100 + river + mud)
    river, far = 3 / 2, 0.4 * 2 / 8
    second = np.array([0.6 * sqrt(river), money * sqrt(far)]) / sqrt(100 + river + far)
    # Strengths are stored in coarse steps.
    assert found == pytest.approx(np.array([first, second]), rel=0.02)


def test_a_signature_keeps_its_strongest_words():
    shore = overlaps(["mud bank", "river bank"], size=1)[:, 0]
    assert shore[0] > 0 and shore[1] == 0


def test_a_gloss_has_half_of_the_words_above_below_and_beside_it():
    inventory = bank_inventory(
        above=Synset("river"),
        below=Synset("mud", hypernyms=[0], related=[2]),
        beside=Synset("money"),
    )
    counts = gloss_counts(inventory, ANALYSER, with_examples=False)
    matrix = counts.matrix.toarray()[:, counts.terms.searchsorted(TERMS[1:4])]
    assert matrix.tolist() == [[1, 0.5, 0], [0.5, 1, 0.5], [0, 0, 1]]
