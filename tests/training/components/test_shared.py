"""The stored component against the network that it came from, and the parts of a synset."""

import numpy as np
import pytest
from handmade import bank_inventory
from scipy import sparse

from spacy_kernel_wsd.inventory.entries import Synset
from spacy_kernel_wsd.kernels.bags import BagOfWords, Domain
from spacy_kernel_wsd.training.components.network import Inputs, Network, Settings
from spacy_kernel_wsd.training.components.sense_parts import hierarchy_parts
from spacy_kernel_wsd.training.components.shared import SharedLearner
from spacy_kernel_wsd.training.fit import Recipe, equip
from spacy_kernel_wsd.training.resources.domains import SvdDomains


def test_the_stored_component_scores_as_the_network_does(material):
    # Neither width is a multiple of the four terms that the compiled product takes at once.
    kernels, rank, dimensions = {"words": BagOfWords(), "domain": Domain()}, 19, 11
    recipe = Recipe(kernels, {"shared": SharedLearner()}, {"domain": SvdDomains(dimensions, 10)})
    examples = equip(material.examples, recipe).take(np.arange(100).repeat(2))
    random, senses = np.random.default_rng(0), np.arange(len(examples.inventory))
    glosses, parts = random.normal(size=(2, len(senses), 4)).astype(np.float32)
    inputs = Inputs(examples, {"words": 0.5, "domain": 2.0}, min_count=1)
    network = Network(Settings(rank=rank, levels=None), inputs, glosses, sparse.csr_array(parts))
    features, part_vectors = network.features.values, network.part_vectors.values
    for values in network.projection, network.bias, network.hidden, features, part_vectors:
        values[:] = random.normal(size=values.shape)

    states = np.hstack(inputs.dense) @ network.projection + inputs.sparse @ features + network.bias
    contexts = states + np.maximum(states, 0) @ network.hidden
    expected = contexts @ (glosses @ network.gloss_projection + parts @ part_vectors).T
    found = network.finish(senses, senses).terms(examples.batch(slice(None)))[""]
    assert found == pytest.approx(expected[examples.pairs], abs=1e-2)


def test_a_synset_shares_the_vectors_of_its_ancestors_relatives_and_supersense():
    inventory = bank_inventory(
        top=Synset(supersense="a"),
        left=Synset(supersense="a", hypernyms=[0]),
        right=Synset(supersense="a", hypernyms=[0]),
        own=Synset(supersense="b", hypernyms=[1, 2], related=[4]),
        relative=Synset(supersense="a", hypernyms=[5]),
        its_parent=Synset(supersense="a"),
    )
    (parts,) = hierarchy_parts(inventory, np.array([3])).toarray()
    assert parts == pytest.approx([0.6, 0.7 / 2, 0.7 / 2, 1, 0.5, 0.3, 0, 1])
