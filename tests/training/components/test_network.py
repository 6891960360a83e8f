"""The network's gradients against finite differences, and that its steps learn."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp

from spacy_kernel_wsd.kernels.bags import BagOfWords
from spacy_kernel_wsd.training.components.embeddings import Embeddings
from spacy_kernel_wsd.training.components.network import Network, Settings
from spacy_kernel_wsd.training.components.shared import SharedLearner
from spacy_kernel_wsd.training.fit import Recipe, equip

BATCH = np.array([4, 0, 2, 3])
TARGETS = np.array([0, 0, 0, 1, 1, 2, 3, 3, 3])
SYNSETS = np.array([1, 5, 2, 0, 5, 6, 1, 5, 2])
TRUTH = np.array([0, 1, 0, 1, 0, 1, 0, 1, 1], bool)
PRIOR = np.linspace(0, 1, len(TRUTH), dtype=np.float32)


def random_network(seed, contrast):
    random = np.random.default_rng(seed)

    def matrix(*shape):
        return random.normal(0, 0.5, shape).astype(np.float32)

    inputs = SimpleNamespace(dense=[matrix(5, 2), matrix(5, 1)])
    inputs.sparse = sparse.csr_array(np.maximum(matrix(5, 6), 0))
    settings = Settings(rank=4, dropout=0, contrast=contrast)
    network = Network(settings, inputs, matrix(7, 3), sparse.csr_array(np.maximum(matrix(7, 5), 0)))
    for values in parameters(network).values():
        values[:] = matrix(*values.shape)
    return network


def parameters(network):
    dense = "projection", "bias", "hidden", "gloss_projection"
    vectors = {name: getattr(network, name).values for name in ("features", "part_vectors")}
    return {name: getattr(network, name) for name in dense} | vectors


def loss(network, at):
    """The loss as it is defined, one target at a time, with the parameters in `at`."""
    inputs = network.inputs
    states = (
        np.hstack(inputs.dense) @ at["projection"] + inputs.sparse @ at["features"] + at["bias"]
    )
    contexts = states + np.maximum(states, 0) @ at["hidden"]
    senses = network.glosses @ at["gloss_projection"] + network.parts @ at["part_vectors"]
    first_right = [SYNSETS[TRUTH & (TARGETS == target)][0] for target in range(len(BATCH))]
    total = 0
    for target, context in enumerate(contexts[BATCH]):
        own = TARGETS == target
        scores = senses[SYNSETS[own]] @ context + PRIOR[own]
        total += logsumexp(scores) - logsumexp(scores[TRUTH[own]])
        rivals = logsumexp(senses[np.unique(first_right)] @ context)
        total += network.settings.contrast * (rivals - senses[first_right[target]] @ context)
    return total


@pytest.mark.parametrize("contrast", [0, 0.7])
@pytest.mark.parametrize("seed", range(3))
def test_gradients_match_finite_differences(seed, contrast):
    network, found = random_network(seed, contrast), {}
    network.adam = lambda key, _, gradient, lr_scale: found.update({key[1]: gradient})
    for name in ("features", "part_vectors"):
        getattr(network, name).update = lambda inputs, gradient, _, name=name: found.update(
            {name: inputs.T @ gradient}
        )
    network.learn(BATCH, TARGETS, SYNSETS, TRUTH, PRIOR, 1)
    at = {name: values.astype(float) for name, values in parameters(network).items()}
    for name, values in at.items():
        steps = 1e-6 * np.eye(values.size).reshape(-1, *values.shape)
        up, down = ([loss(network, at | {name: values + s}) for s in ss] for ss in (steps, -steps))
        assert found[name].ravel() == pytest.approx(np.subtract(up, down) / 2e-6, abs=1e-4), name


def test_steps_move_every_parameter_and_lower_the_loss():
    network = random_network(0, 0.7)
    before = {name: values.copy() for name, values in parameters(network).items()}
    for _ in range(100):
        network.learn(BATCH, TARGETS, SYNSETS, TRUTH, PRIOR, 1)
    assert loss(network, parameters(network)) < loss(network, before) / 10
    assert all((values != before[name]).any() for name, values in parameters(network).items())


def test_the_sparse_update_is_adagrad_on_the_rows_in_use():
    embeddings = Embeddings(3, 2, damping=11)
    inputs, gradient = sparse.csr_array(np.float32([[0, 1, 0]])), np.float32([[3, 4]])
    embeddings.update(inputs, gradient, 2.0)
    assert embeddings.values == pytest.approx(np.array([[0, 0], [-1, -4 / 3], [0, 0]]))


def test_the_component_alone_tells_unseen_examples_apart(material):
    learner = SharedLearner(rank=16, epochs=100, min_count=1)
    examples = equip(material.examples, Recipe({"words": BagOfWords()}, {"shared": learner}))
    held = np.arange(len(examples)) % 4 == 0
    unseen = examples.take(held)
    scores = learner.fit(examples.take(~held)).terms(unseen.batch(slice(None)))[""]
    targets, _ = unseen.pairs
    right = [unseen.truth[targets == n][scores[targets == n].argmax()] for n in range(len(unseen))]
    assert np.mean(right) > 0.9
