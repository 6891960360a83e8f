"""Corrections against the condition that their optimum must meet."""

from dataclasses import replace

import numpy as np
import pytest
from handmade import ANALYSER, bank_examples, bank_inventory, scores
from scipy.special import softmax

from spacy_kernel_wsd.inventory.entries import Synset
from spacy_kernel_wsd.kernels.bags import BagOfWords
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.training.components.prior import SenseFrequency
from spacy_kernel_wsd.training.experts.corrections import correct
from spacy_kernel_wsd.training.experts.ridge import Ridge
from spacy_kernel_wsd.training.finder import plain_finder

INVENTORY = bank_inventory(shore=Synset(), lender=Synset())
# No two share a word, so each is corrected on its own.
ROWS = [
    ("bank mud", "shore"),
    ("bank cash", "lender"),
    ("bank reed", "shore"),
    ("bank fee", "lender"),
]


@pytest.fixture(scope="module")
def examples():
    return bank_examples(INVENTORY, ROWS, kernels={"words": BagOfWords()})


@pytest.fixture(scope="module")
def model(examples):
    """It is sure of "shore" in every context."""
    prior = replace(SenseFrequency().fit(examples), frequency=np.float32([0, -4]))
    finder = plain_finder(INVENTORY, ANALYSER)
    return Model(ANALYSER, INVENTORY, finder, {}, {}, {"prior": prior}, {"prior": 1.0})


def test_each_shift_is_the_remaining_error_over_the_regularisation(model, examples):
    corrected, _ = correct(model, examples, Ridge(), folds=2, rounds=0)
    shifts = scores(corrected.components["corrections"], examples)
    errors = examples.truth.reshape(-1, 2) - softmax(shifts + np.array([0, -4]), axis=1)
    assert 0.03 * shifts == pytest.approx(errors, abs=0.005)


def test_a_held_out_example_does_not_correct_itself(model, examples):
    _, held_out = correct(model, examples, Ridge(), folds=2, rounds=2)
    assert held_out.probabilities == pytest.approx(np.tile(softmax([0, -4]), len(ROWS)))
