"""The prior against counts made by hand."""

import numpy as np
import pytest
from handmade import bank_examples, bank_inventory, scores

from spacy_kernel_wsd.inventory.table import Synset
from spacy_kernel_wsd.training.components.prior import SenseFrequency


def test_frequency_is_smoothed_by_rank_and_ignores_illustrations():
    inventory = bank_inventory(shore=Synset(), lender=Synset(), row=Synset())
    natural = [("a bank", "shore"), *[("a bank", "lender")] * 4]
    examples = bank_examples(inventory, natural, [("a bank", "row")] * 5)
    prior = SenseFrequency(smoothing=6, steepness=1).fit(examples)
    expected = np.log(np.array([1 + 6, 4 + 6 / 2, 0 + 6 / 3]) / 16)
    assert scores(prior, examples)[0] == pytest.approx(expected, abs=1 / 64)


def test_a_name_gains_the_log_odds_of_the_way_it_is_written():
    inventory = bank_inventory(shore=Synset(), Name=Synset())
    natural = [("a bank", "shore")] * 3 + [("a Bank", "Name")] * 2 + [("Bank it", "shore")]
    examples = bank_examples(inventory, natural)
    prior, one_of_each = SenseFrequency().fit(examples), examples.take(np.array([0, 3, 5]))
    gains = prior.terms(one_of_each.batch(slice(None)))["capitals"].reshape(3, 2)
    assert np.exp(gains) == pytest.approx(np.array([[1, 1 / 4], [1, 3], [1, 1 / 2]]))
    assert prior.capitals == pytest.approx(np.log([1 / 4, 3, 1 / 2]))
