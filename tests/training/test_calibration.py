"""Components are weighed on examples that they have not seen."""

import numpy as np
import pytest
from handmade import bank_examples, bank_inventory

from spacy_kernel_wsd.inventory.entries import Synset
from spacy_kernel_wsd.kernels.bags import BagOfWords
from spacy_kernel_wsd.training.calibration import calibrate, fit_weights
from spacy_kernel_wsd.training.experts.ridge import Ridge

INVENTORY = bank_inventory(shore=Synset(), lender=Synset())


def test_the_weight_makes_the_odds_those_observed():
    examples = bank_examples(INVENTORY, [("bank", "shore"), ("bank", "lender")])
    examples = examples.take(np.repeat([0, 1], [8000, 2000]))
    # A lead of 2 for the sense that is right four times as often.
    scores = np.tile([2.0, 0.0], len(examples))[:, None]
    assert fit_weights(scores, examples, np.ones(1)) == pytest.approx([np.log(4) / 2], rel=0.01)


def test_what_can_only_be_memorised_earns_no_confidence():
    rows = [
        (f"bank {letter * 3}", ("shore", "lender")[n % 2]) for n, letter in enumerate("abcdefgh")
    ]
    examples = bank_examples(INVENTORY, rows, kernels={"words": BagOfWords()})
    _, held_out = calibrate(examples, {"experts": Ridge()}, folds=2, rounds=2)
    assert held_out.probabilities == pytest.approx([0.5] * 16, abs=1e-4)
