"""The regression from a definition's words to a sense's vector."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from spacy_kernel_wsd.inventory.entries import Entry, Synset
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.training.components.definition_side import _ridge
from spacy_kernel_wsd.training.spaces.lender import Lent


def test_the_solver_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    dense, wanted = (random.normal(size=(60, width)).astype("f") for width in (3, 2))
    terms = sparse.csr_array(random.random((60, 5)) < 0.2, dtype="f")
    trust = random.integers(1, 3, (60, 1)).astype("f")
    expected = Ridge(fit_intercept=False).fit(np.c_[dense, terms.toarray()], wanted, trust[:, 0])
    assert np.allclose(_ridge(dense, terms, wanted, trust), expected.coef_.T, atol=1e-3)


def test_a_reworded_definition_is_linked_to_its_sense():
    wordings = {
        "crane%1:05:00::": "A big bird with long legs and neck, found in marshes.",
        "crane%1:06:00::": "(construction) A machine used for lifting heavy objects.",
    }
    entries = [Entry("crane", "NOUN", str(row), row) for row in range(2)]
    inventory = Inventory.build(entries, [Synset(each) for each in wordings.values()], "en")
    model = open_model("en")
    _, links = Lent(model).defined(inventory, np.arange(2))
    assert [model.inventory.keys[row] for row in links.argmax(axis=1)] == list(wordings)
    assert links.max(axis=1).toarray().min() > 0.5
