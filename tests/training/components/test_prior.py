"""The prior against counts made by hand."""

from dataclasses import replace

import numpy as np
import pytest
from handmade import bank_examples, bank_inventory, scores

from spacy_kernel_wsd.inventory.entries import Synset
from spacy_kernel_wsd.training.components.prior import SenseFrequency


def test_frequency_is_smoothed_by_rank_and_ignores_illustrations():
    inventory = bank_inventory(shore=Synset(), lender=Synset(), row=Synset())
    natural = [("a bank", "shore"), *[("a bank", "lender")] * 4]
    examples = bank_examples(inventory, natural, [("a bank", "row")] * 5)
    prior = SenseFrequency(smoothing=6, steepness=1).fit(examples)
    expected = np.log(np.array([1 + 6, 4 + 6 / 2, 0 + 6 / 3]) / 16)
    assert scores(prior, examples)[0] == pytest.approx(expected, abs=1 / 64)


def test_a_name_gains_by_the_way_it_is_written():
    inventory = bank_inventory(shore=Synset(), Name=Synset())
    natural = [("a bank", "shore")] * 3 + [("a Bank", "Name")] * 2 + [("Bank it", "shore")]
    examples = bank_examples(inventory, natural)
    prior, one_of_each = SenseFrequency().fit(examples), examples.take(np.array([0, 3, 5]))
    gains = prior.terms(one_of_each.batch(slice(None)))["capitals"].reshape(3, 2)
    # Each cell's counts of names and words, plus four imagined ones in the proportion of all the
    # cells with its capital and tag (each count plus 1), and over that proportion in all cells.
    lower, capital = (
        (0 + 4 * 1 / 5) / (3 + 4 * 4 / 5),
        [(2 + 4 * 3 / 5) / (4 * 2 / 5), (4 * 3 / 5) / (1 + 4 * 2 / 5)],
    )
    assert np.exp(gains[:, 1]) == pytest.approx(np.array([lower, *capital]) * 8 / 6)
    assert not gains[:, 0].any()


def test_a_dictionarys_frequencies_are_mixed_in_and_an_added_sense_starts_rare():
    inventory = bank_inventory(shore=Synset(), lender=Synset())
    inventory = replace(inventory, added=np.array([False, True]), frequencies=np.array([10.0, 30]))
    examples = bank_examples(inventory, [("a bank", "shore")])
    prior = SenseFrequency(smoothing=2, steepness=0, added=0.5, listed=0.5).fit(examples)
    assert np.exp(prior.frequency) == pytest.approx([3 / 8 + 1 / 8, 1 / 8 + 3 / 8], abs=0.01)
