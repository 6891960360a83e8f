"""The domain model against numpy's exact decomposition."""

import numpy as np
import pytest
from handmade import ANALYSER, inventory_of
from sklearn.preprocessing import normalize

from spacy_kernel_wsd.training.resources.domains import Corpus, SvdDomains

WORDS = np.array("river mud reed money loan fee".split())


def test_idf_and_similarities_are_those_of_latent_semantic_analysis():
    counts = np.random.default_rng(0).poisson(0.8, (20, len(WORDS)))
    counts = counts[counts.any(axis=1)]
    tokens = ANALYSER.read_texts(" ".join(WORDS.repeat(row)) for row in counts)
    model = SvdDomains(dimensions=4)(Corpus(tokens, inventory_of("bank/NOUN"), ANALYSER))
    rows = model.rows(ANALYSER.read_texts([" ".join(WORDS)]))[: len(WORDS)]

    idf = np.log((len(counts) + 1) / (counts > 0).sum(axis=0))
    _, singular, right = np.linalg.svd(normalize(np.log1p(counts) * idf))
    expected, found = normalize(right[:4].T * np.sqrt(singular[:4])), model.vectors[rows]
    assert model.idf[rows] == pytest.approx(idf)
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=0.01)
