from collections import Counter

import numpy as np
import pytest
from handmade import bank_inventory

from scripts.groups.clustering import cluster
from scripts.groups.likeness import sense_pairs
from scripts.groups.oxford import Oxford
from spacy_kernel_wsd.inventory.entries import Synset


def test_groups_join_by_their_mean_distance():
    inventory = bank_inventory(**dict.fromkeys("abcd", Synset()))
    near = {(0, 2): 0.1, (0, 3): 0.2, (2, 3): 0.5, (0, 1): 0.3}
    distances = np.array([near.get((a, b), 0.9) for a, b in sense_pairs(inventory)])
    assert list(cluster(inventory, distances, 0.6)) == [["a", "c", "d"]]
    assert list(cluster(inventory, distances, 0.7)) == [["a", "c"]]
    assert list(cluster(inventory, distances, 0.95)) == []


def test_what_oxford_says():
    mapped = {"a": {"1.001"}, "b": {"1.001", "1.002"}, "c": {"1.002"}, "d": {"2.001"}}
    oxford = Oxford(mapped, {"a": Counter(x=8), "b": Counter(x=2), "d": Counter(y=8)})
    assert [oxford.same_sense("a", key) for key in "bcde"] == [True, False, False, None]
    assert [oxford.homonyms("a", key) for key in "bcde"] == [False, False, True, False]
    assert [oxford.agreement("a", key) for key in "bcd"] == pytest.approx([0.5, 0, -0.8])
