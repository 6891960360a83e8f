"""Fitted experts against scikit-learn on the full Gram matrix, and cross-validation."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC

from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.errors import ConfigError, DataError
from spacy_kernel_wsd.kernels.bags import BagOfWords, Domain
from spacy_kernel_wsd.kernels.sequences import (
    ProximitySubsequences,
    Subsequences,
    SynonymSubsequences,
)
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.model.components.experts import DenseWeights, SparseWeights, SupportVectors
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.training.calibration import assign_folds, scores_of
from spacy_kernel_wsd.training.experts import word_problem
from spacy_kernel_wsd.training.experts.cross_validation import TunedSvm, unit_gram
from spacy_kernel_wsd.training.experts.ridge import Ridge
from spacy_kernel_wsd.training.experts.svm import Svm
from spacy_kernel_wsd.training.fit import Recipe, equip, train
from spacy_kernel_wsd.training.resources.domains import Corpus, SvdDomains
from spacy_kernel_wsd.training.resources.synonyms import SynonymTable

KERNELS = {
    "coll": ProximitySubsequences(),
    "pos": Subsequences(3, 0.0, layer="tags"),
    "bow": BagOfWords(idf="domain"),
    "domain": Domain(),
    "synonymy": SynonymSubsequences(),
}
FOLDABLE = {"coll": 1.0, "pos": 0.5, "bow": 2.0, "domain": 1.0}


@pytest.fixture(scope="module")
def examples(material):
    """Training examples, which are `natural`, and test targets."""
    marked = replace(material.examples, natural=np.arange(len(material.examples)) % 4 > 0)
    resources = {"domain": SvdDomains(6), "synonyms": SynonymTable()}
    return equip(marked, Recipe(KERNELS, {"svm": Svm()}, resources))


def each_word(examples, weights):
    """The Gram matrices of its training and test rows, its labels, and its test targets."""
    for word in np.unique(examples.contexts.words):
        mine = examples.take(examples.contexts.words == word)
        gram = sum(weight * unit_gram(mine, KERNELS[name]) for name, weight in weights.items())
        known = mine.natural
        labels = mine.truth.reshape(len(mine), -1)[known]
        yield gram[known][:, known], gram[~known][:, known], labels, mine.take(~known)


def svc_scores(gram, test_gram, labels, C):
    machines = (SVC(C=C, kernel="precomputed").fit(gram, column) for column in labels.T)
    return np.transpose([machine.decision_function(test_gram) for machine in machines])


def scores(experts, targets):
    return scores_of(experts, targets).reshape(len(targets), -1)


@pytest.mark.parametrize(
    ("weights", "keep", "kinds"),
    [
        (FOLDABLE, False, {"coll": DenseWeights, "pos": SparseWeights}),
        (FOLDABLE | {"synonymy": 1.5}, True, {"coll": SupportVectors, "synonymy": SupportVectors}),
    ],
    ids=["folded", "support vectors"],
)
def test_fast_tagging_decides_as_svc_does(examples, weights, keep, kinds):
    fitted = Svm(C=0.7, kernels=weights, keep_examples=keep).fit(examples.take(examples.natural))
    experts = storage.from_bytes(storage.to_bytes(fitted))
    assert kinds.items() <= {block.kernel: type(block) for block in experts.weights}.items()
    for gram, test_gram, labels, targets in each_word(examples, weights):
        found, expected = scores(experts, targets), svc_scores(gram, test_gram, labels, 0.7)
        np.testing.assert_allclose(found, expected, atol=5e-3)
        assert (found.argmax(axis=1) == expected.argmax(axis=1)).all()


def test_the_linear_solver_for_frequent_words_is_close_to_svc(examples, monkeypatch):
    monkeypatch.setattr(word_problem, "GRAM_LIMIT", 0)
    experts = Svm(kernels=FOLDABLE).fit(examples.take(examples.natural))
    for gram, test_gram, labels, targets in each_word(examples, FOLDABLE):
        assert np.abs(scores(experts, targets) - svc_scores(gram, test_gram, labels, 1)).max() < 0.2


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("gram_limit", [0, 1000], ids=["conjugate gradients", "direct"])
def test_ridge_equals_kernel_ridge(examples, monkeypatch, centre, gram_limit):
    monkeypatch.setattr(word_problem, "GRAM_LIMIT", gram_limit)
    learner = Ridge(kernels=FOLDABLE, alpha=2.0, centre=centre, average=1.0)
    experts = learner.fit(examples.take(examples.natural))
    for gram, test_gram, labels, targets in each_word(examples, FOLDABLE):
        if centre:
            gram, test_gram = map(KernelCenterer().fit(gram).transform, (gram, test_gram))
        shares = labels.mean(axis=0)
        reference = KernelRidge(alpha=2.0, kernel="precomputed").fit(gram, labels - shares)
        expected = reference.predict(test_gram) + shares
        np.testing.assert_allclose(scores(experts, targets), expected, atol=5e-3)


def test_training_text_is_kept_only_when_asked(examples):
    with pytest.raises(ConfigError, match="keep_examples"):
        Svm().fit(examples.take(examples.natural))


def test_a_random_sense_goes_only_to_words_without_examples(examples):
    inventory, words = examples.inventory, examples.contexts.words
    training = examples.take(examples.natural & (words == words[0]))
    plain, random = (Svm(kernels=FOLDABLE, random_sense=x).fit(training) for x in (False, True))
    changed = inventory.sense_words[plain.bias != random.bias]
    assert changed.tolist() == [word for word in range(3) if word != words[0]]


def test_max_examples_limits_each_word():
    words = np.array([5, 2, 5, 5, 9, 5, 2])
    assert sorted(words[Svm(max_examples=2).sample(words)]) == [2, 2, 5, 5, 9]


def test_cross_validation_equals_fitting_each_fold(examples):
    training = examples.take(examples.natural)
    weights, grids = {"coll": 1.0, "pos": 1.0}, {"pos": {"length": [1, 2], "decay": [0.0, 1.0]}}
    candidates = TunedSvm(kernels=weights, C_values=[0.1], grids=grids).cross_validate(training)
    assert len(candidates) == 5
    folds = assign_folds(training, 5)
    for name, settings, accuracy in (candidates[0], candidates[-1]):
        kernels = KERNELS | ({name: replace(KERNELS[name], **settings)} if name else {})
        varied, right = replace(training, kernels=kernels), 0
        for fold in range(5):
            experts = Svm(kernels=weights, C=settings.get("C", 1)).fit(varied.take(folds != fold))
            for row in (folds == fold).nonzero()[0]:
                target = varied.take(np.array([row]))
                right += target.truth[scores_of(experts, target).argmax()]
        assert accuracy == pytest.approx(right / len(training))


def test_a_trained_model_has_the_chosen_kernel(material):
    learner = TunedSvm(grids={"bow": {"window": [1, 20]}})
    model = train(material, Recipe({"bow": BagOfWords(1)}, {"svm": learner})).model
    assert model.kernels == {"bow": BagOfWords(20)}


def test_a_misspelt_grid_is_refused(examples):
    with pytest.raises(ConfigError, match="lenght"):
        TunedSvm(grids={"pos": {"lenght": [1]}}).tune(examples.take(examples.natural))


def shared_synsets(synonyms, words, lang):
    return synonyms.shared(
        np.array([bare_language(lang).term(word) for word in words], np.uint64)
    ).tolist()


def test_wordnet_is_the_default_table_of_synonyms(examples):
    found = shared_synsets(examples.resources["synonyms"], ["car", "automobile", "flurb"], "en")
    assert found == [[5, 1, 0], [1, 2, 0], [0, 0, 1]]


def test_any_wordnet_fits_as_a_table(tmp_path):
    corpus, path = Corpus(None, None, Analyser(bare_language("it"))), tmp_path / "synsets.tsv"
    with pytest.raises(ConfigError, match="word and synset"):
        SynonymTable()(corpus)
    path.write_text("synset\tword\n1\tcittà\n1\tComune\n2\tcomune\n", encoding="utf8")
    found = shared_synsets(SynonymTable(str(path))(corpus), ["città", "comune"], "it")
    assert found == [[1, 1], [1, 2]]
    path.write_text("synset\tword\n1\tcasa\n2\t\n")
    with pytest.raises(DataError, match="line 3"):
        SynonymTable(str(path))(corpus)
