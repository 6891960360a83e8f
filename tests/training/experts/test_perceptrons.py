"""The second paper: the averaged perceptron, the neighbour search and the two components."""

from itertools import islice

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from spacy_kernel_wsd.contexts.labelled import Instance, LabelledText
from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.inventory.entries import Entry, Synset
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.kernels.bags import BagOfWords
from spacy_kernel_wsd.kernels.collocations import Collocations
from spacy_kernel_wsd.model.layering import answer
from spacy_kernel_wsd.training.calibration import assign_folds
from spacy_kernel_wsd.training.experts.multi_component import MultiComponentPerceptron, Perceptron
from spacy_kernel_wsd.training.experts.neighbour_synsets import Hierarchy, gloss_contexts
from spacy_kernel_wsd.training.experts.perceptron import averaged_perceptron
from spacy_kernel_wsd.training.fit import Recipe, equip, train
from spacy_kernel_wsd.training.own.material import own_material

KERNELS = {"words": BagOfWords(), "near": Collocations(["lemmas:-1", "lemmas:+1"])}


def plain_perceptron(rows, labels, epochs):
    """The mean of the weights after every step, as the paper describes it."""
    weights, history = np.zeros((rows.shape[1], labels.shape[1])), []
    random = np.random.default_rng(0)
    for row in np.concatenate([random.permutation(len(rows)) for _ in range(epochs)]):
        scores = rows[row] @ weights
        right, wrong = labels[row].nonzero()[0], (~labels[row]).nonzero()[0]
        errors = [w for w in wrong if any(scores[w] >= scores[r] for r in right)]
        beaten = [r for r in right if any(scores[w] >= scores[r] for w in wrong)]
        for label in errors:
            weights[:, label] -= rows[row] / len(errors)
        for label in beaten:
            weights[:, label] += rows[row] / len(beaten)
        history.append(weights.copy())
    return np.mean(history, axis=0)


@given(arrays(int, (7, 5), elements=st.integers(-2, 2)), arrays(bool, (7, 4)), st.integers(1, 4))
def test_the_perceptron_equals_a_plain_one(rows, labels, epochs):
    # Multiples of six share out exactly, so that both see the same ties.
    rows = 6.0 * rows
    found = next(islice(averaged_perceptron(csr_array(rows), labels), epochs - 1, None))
    np.testing.assert_allclose(found, plain_perceptron(rows, labels, epochs), atol=1e-3)


@pytest.fixture(scope="module")
def wordnet():
    rows = [
        # name, offset, hypernyms
        ("thing", 10, []),
        ("animal", 20, [0]),
        ("cat", 30, [1]),
        ("dog", 50, [1, 7]),
        ("puppy", 90, [3]),
        ("wolf", 55, [1]),
        ("stone", 51, [0]),
        ("pet", 300, [0]),
    ]
    examples = {"dog": ["no such word here", "the dog barked"]}
    synsets = [
        Synset(f"a kind of {name}", f"{offset:08}-n", [name], examples.get(name, []), "", parents)
        for name, offset, parents in rows
    ]
    entries = [Entry(name, "NOUN", name, row) for row, (name, _, _) in enumerate(rows)]
    return Inventory.build(entries, synsets, "en")


@pytest.mark.parametrize("count", range(1, 10))
def test_neighbours_come_from_below_then_from_each_ancestor_by_offset(wordnet, count):
    found = [wordnet.synonyms[row] for row in Hierarchy(wordnet).neighbours(3, count)]
    assert found == "dog puppy wolf cat animal pet stone thing".split()[:count]


def test_a_gloss_has_its_target_in_an_example_and_its_definition_apart(wordnet, material):
    contexts, illustrated = gloss_contexts(wordnet, [3, 2], material.examples.analyser)

    def words(within_sentence):
        windows = contexts.window(9, within_sentence)
        return [" ".join(contexts.tokens.spellings[at] for at in row if at >= 0) for row in windows]

    assert illustrated.tolist() == [True, False]
    assert [contexts.tokens.spellings[at] for at in contexts.first] == ["dog", "cat"]
    assert words(True) == ["the dog barked", "cat"]
    assert words(False) == ["the dog barked a kind of dog", "cat a kind of cat"]


def problems(material, learner):
    examples = equip(material.examples, Recipe(KERNELS, {"experts": learner}))
    examples = examples.take(examples.contexts.words.argsort(kind="stable"))
    found = learner.problems(examples, examples.usable(None))
    return {examples.inventory.lemmas[problem.word]: problem for problem in found}


def test_verbs_reach_wordnet_through_the_mapping_and_adjectives_stay_flat(material, sample):
    for mapping, glossed in ((None, ["bank"]), (str(sample / "mapping.xml"), ["add", "bank"])):
        found = problems(material, MultiComponentPerceptron(mapping=mapping))
        assert [word for word in found if hasattr(found[word], "gloss_labels")] == glossed
    labels = found["bank"].gloss_labels
    assert labels.sum(axis=0).tolist() == [100] * 3


def test_a_synset_near_two_senses_has_both_labels(material):
    labels = problems(material, MultiComponentPerceptron(neighbours=3000))["bank"].gloss_labels
    assert labels.sum(axis=1).max() > 1


def test_the_weight_and_epochs_are_the_best_in_cross_validation(material):
    learner = MultiComponentPerceptron(neighbours=5, max_epochs=4)
    problem = problems(material, learner)["bank"]
    rows, size = problem.matrix().toarray().astype(float), len(problem.labels)
    labels, folds = (
        np.vstack([problem.labels, problem.gloss_labels]),
        assign_folds(problem.examples, 5),
    )

    def weights(task_rows, share, epochs):
        both = task_rows, np.append(task_rows, np.arange(size, len(rows)))
        first, second = (plain_perceptron(rows[each], labels[each], epochs) for each in both)
        return share * first + (1 - share) * second

    def right(settings):
        fitted = [weights((folds != fold).nonzero()[0], *settings) for fold in range(5)]
        return sum(labels[row, (rows[row] @ fitted[folds[row]]).argmax()] for row in range(size))

    best = max(((share, epochs) for share in (1, 0.5) for epochs in (4, 3, 2, 1)), key=right)
    expected = weights(np.arange(size), *best)
    np.testing.assert_allclose(learner.solve(problem).primal, expected, atol=1e-4)


def labelled(text, *senses):
    start = text.index("bank")
    return LabelledText(
        text, text, (Instance(text, ((start, start + 4),), senses, "bank", "NOUN"),)
    )


def test_glosses_teach_words_that_no_example_has(material):
    lender, shore, nlp = "bank%1:14:00::", "bank%1:17:01::", spacy.blank("en")
    analyser = material.examples.analyser
    docs = list(to_docs([labelled("my bank", lender), labelled("that bank", shore)], nlp))
    tests = [labelled("a slope of land , bank"), labelled("financial institution , bank")]
    learner = MultiComponentPerceptron(lambdas=[0.5])
    model = train(own_material(docs, [], analyser), Recipe(KERNELS, {"experts": learner})).model
    found = answer(model, analyser.read(list(to_docs(tests, nlp))), [x.instances for x in tests])
    assert [each.sense for each in found] == [shore, lender]


def test_labels_that_wordnet_lacks_are_refused_rather_than_learned_flat(material):
    docs = list(to_docs([labelled("my bank", "a"), labelled("a bank", "b")], spacy.blank("en")))
    own = own_material(docs, [], material.examples.analyser)
    with pytest.raises(ConfigError, match="mapping"):
        train(own, Recipe(KERNELS, {"experts": MultiComponentPerceptron()}))
    assert train(own, Recipe(KERNELS, {"experts": Perceptron()})).model.components
