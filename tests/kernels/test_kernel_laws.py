"""Laws that every registered kernel obeys, and each kernel against its definition."""

from collections import Counter
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_kernel_wsd import registry
from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.features import Sparse
from spacy_kernel_wsd.contexts.targets import Contexts
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.kernels.bags import BagOfWords, Domain, Topic
from spacy_kernel_wsd.kernels.base import FeatureKernel, GramKernel
from spacy_kernel_wsd.kernels.collocations import Collocations, Neighbours
from spacy_kernel_wsd.kernels.contextual import Contextual
from spacy_kernel_wsd.kernels.parse import Parse
from spacy_kernel_wsd.kernels.projected import Projected
from spacy_kernel_wsd.kernels.sequences import (
    ProximitySubsequences,
    Subsequences,
    SynonymSubsequences,
)
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.parts import Part
from spacy_kernel_wsd.resources.domain_model import DomainModel
from spacy_kernel_wsd.resources.encoder import Encoder
from spacy_kernel_wsd.resources.synonyms import Synonyms
from spacy_kernel_wsd.training.resources.domains import Corpus, TableDomains

VOCAB, ANALYSER = spacy.blank("en").vocab, Analyser(bare_language("en"))
# Table 1 of Giuliano et al. (2009): medicine and computing.
TABLE = {"hiv": [1, 0], "aids": [1, 0], "virus": [0.5, 0.5], "laptop": [0, 1]}
SYNSETS = {"hiv": {"a"}, "aids": {"a", "b"}, "virus": {"a", "b", "c"}}
TAGS = {"hiv": "NNP", "aids": "VBZ", "virus": "NN", "laptop": "NN", "of": "IN", "new": "JJ"}


class SpellingEncoder(Encoder):
    """Stands in for a network, which has tests of its own: each word has a fixed vector."""

    def vectors(self, tokens, first, last):
        bits = (tokens.forms[:, None] >> np.arange(8, dtype=np.uint64) & np.uint64(1)) - 0.5
        return np.array([bits[a : b + 1].mean(axis=0) for a, b in zip(first, last, strict=True)])


class NextWord(Part):
    """Stands in for a shared component's space."""

    def project(self, contexts):
        return (contexts.sequence("forms", 1)[:, 2:] >> np.arange(8, dtype=np.uint64) & 1) - 0.5


NO_TEXTS = Corpus(None, None, Analyser(bare_language("en")))
RESOURCES = {
    "domain": TableDomains(TABLE)(NO_TEXTS),
    "synonyms": Synonyms.build(
        [(w, s) for w, synsets in SYNSETS.items() for s in synsets], bare_language("en")
    ),
    "space": NextWord(),
    "encoder": SpellingEncoder(*np.zeros((2, 1), np.uint8), *np.ones((2, 8))),
}
KERNELS = [
    BagOfWords(),
    BagOfWords(3, 0.8, within_sentence=True, idf="domain"),
    Domain(4, 0.9),
    Topic(4, 2),
    Collocations(["lemmas:-1", "tags:0 forms:+1", "lemmas:+noun", "shapes:-2"]),
    Neighbours(["-1", "+noun"]),
    Parse(),
    Projected(),
    Contextual(window=1),
    Subsequences(),
    Subsequences(3, 0.0, layer="tags", sides=True),
    ProximitySubsequences(3),
    SynonymSubsequences(3),
]


def targets_in(*vocabulary):
    words = st.lists(st.sampled_from(vocabulary), min_size=1, max_size=9)
    return words.flatmap(lambda text: st.tuples(st.just(text), st.integers(0, len(text) - 1)))


def contexts_of(targets):
    """From pairs of some words and the position of the target among them."""
    docs = [
        Doc(
            VOCAB,
            words,
            tags=[TAGS.get(word, ".") for word in words],
            heads=[place // 2 for place in range(len(words))],
            deps=["ROOT", *(f"dep{len(word)}" for word in words[1:])],
        )
        for words, _ in targets
    ]
    tokens = ANALYSER.read(docs)
    places = tokens.doc_starts[:-1] + [place for _, place in targets]
    return Contexts(tokens, places * 0, places, places, places * 0 - 1)


def dot_products(features):
    if not isinstance(features, Sparse):
        return features @ features.T
    rows = [Counter() for _ in features.keys]
    for row, keys, values in zip(rows, *features, strict=True):
        for key, value in zip(keys, values, strict=True):
            row[key] += value
    return np.array([[sum(a[key] * b[key] for key in a) for b in rows] for a in rows])


def gram(kernel, targets):
    contexts = contexts_of(targets)
    if isinstance(kernel, GramKernel):
        rows = kernel.encode(contexts, RESOURCES)
        return kernel.gram(rows, rows, RESOURCES)
    return dot_products(kernel.features(contexts, RESOURCES))


def close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)


def test_the_laws_cover_every_registered_kernel():
    built_in = {k for name, k in registry.kernels.get_all().items() if "kernel_wsd." in name}
    assert built_in == set(map(type, KERNELS))


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: type(kernel).__name__)
@given(st.lists(targets_in(*TAGS, "."), min_size=2, max_size=6))
def test_a_kernel_is_an_inner_product_that_ignores_its_batch(kernel, targets):
    matrix = gram(kernel, targets)
    close(matrix, matrix.T)
    assert np.linalg.eigvalsh(matrix).min() >= -1e-5 * max(matrix.max(), 1)
    close(gram(kernel, [targets[-1], targets[0]]), matrix[np.ix_([-1, 0], [-1, 0])])
    lengths = np.sqrt(matrix.diagonal())
    scales = (lengths > 1e-6) / np.maximum(lengths, 1e-6)
    contexts = contexts_of(targets)
    if isinstance(kernel, FeatureKernel):
        unit = dot_products(kernel.unit_features(contexts, RESOURCES))
        close(unit, matrix * np.outer(scales, scales))
    if isinstance(kernel, GramKernel):
        close(kernel.scales(kernel.encode(contexts, RESOURCES), RESOURCES), scales)


def by_brute_force(s, t, length, decay, match):
    """The paper's sum over pairs of index tuples, with each length n divided by λ^(2n)."""
    return sum(
        decay ** (i[-1] - i[0] + 1 - n + j[-1] - j[0] + 1 - n)
        * prod(match(s[a], t[b]) for a, b in zip(i, j, strict=True))
        for n in range(1, length + 1)
        for i, j in product(combinations(range(len(s)), n), combinations(range(len(t)), n))
    )


def cosine(x, y):
    return np.dot(TABLE[x], TABLE[y]) / np.hypot(*TABLE[x]) / np.hypot(*TABLE[y])


@pytest.mark.parametrize(
    ("kind", "match"),
    [
        (Subsequences, lambda x, y: x == y),
        (lambda *settings: Subsequences(*settings, "tags"), lambda x, y: TAGS[x] == TAGS[y]),
        (ProximitySubsequences, cosine),
        (SynonymSubsequences, lambda x, y: len(SYNSETS.get(x, {x}) & SYNSETS.get(y, {y}))),
    ],
    ids=["hard", "tags", "proximity", "synonymy"],
)
@given(
    pair=st.lists(targets_in(*TABLE), min_size=2, max_size=2),
    length=st.integers(1, 4),
    decay=st.sampled_from([0.0, 0.3, 0.5, 1.0]),
    window=st.integers(1, 3),
)
def test_sequence_kernels_equal_their_definition(kind, match, pair, length, decay, window):
    s, t = (words[max(place - window, 0) : place + window + 1] for words, place in pair)
    found = gram(kind(length, decay, window), pair)[0, 1]
    close(found, by_brute_force(s, t, length, decay, match))


def test_an_unknown_word_matches_itself_and_hardly_any_other():
    resources = {"domain": TableDomains({"known": [1] * 50})(NO_TEXTS)}
    terms = np.array(
        [bare_language("en").term(f"word{number}") for number in range(200)], np.uint64
    )
    similarity = ProximitySubsequences().similarity(terms, resources)
    close(similarity.diagonal(), 1)
    assert similarity[np.triu_indices(200, 1)].std() < 1.1 / np.sqrt(50)


def test_stop_words_do_not_match_each_other():
    terms = np.array([bare_language("en").term(word) for word in ("of", "by")], np.uint64)
    resources = {"domain": DomainModel.build(terms, np.zeros(2), np.ones((2, 200)))}
    np.testing.assert_allclose(
        ProximitySubsequences().similarity(terms, resources), np.eye(2), atol=0.25
    )


def test_domains_relate_texts_that_share_no_word():
    targets = [([word, "of"], 1) for word in TABLE]
    close(gram(BagOfWords(), targets), np.eye(4))
    half = np.sqrt(0.5)
    expected = [[1, 1, half, 0], [1, 1, half, 0], [half, half, 1, half], [0, 0, half, 1]]
    close(gram(Domain(), targets), expected)


def test_bags_weigh_terms_by_frequency_and_idf():
    terms = np.array([bare_language("en").term(word) for word in ("hiv", "laptop")], np.uint64)
    resources = {"domain": DomainModel.build(terms, np.array([2.0, 3.0]), np.eye(2))}
    contexts = contexts_of([("hiv hiv of laptop".split(), 2), ("of hiv laptop".split(), 0)])
    for kernel in (BagOfWords(idf="domain"), Domain()):
        close(dot_products(kernel.features(contexts, resources)), [[25, 17], [17, 13]])


def test_collocations_count_the_templates_that_match():
    kernel = Collocations(["lemmas:-1", "lemmas:+1", "tags:+1", "lemmas:-1 tags:+1"])
    close(gram(kernel, [("new of virus".split(), 1), ("new of laptop".split(), 1)])[0], [4, 3])


def test_the_parse_kernel_counts_shared_arcs():
    # Both targets are roots with one child by the same relation, which is another word.
    close(gram(Parse(), [(["of", "hiv"], 0), (["of", "new"], 0)])[0], [4, 3])


@pytest.mark.parametrize("settings", [{"length": 0}, {"decay": 1.5}, {"layer": "words"}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ConfigError, match=next(iter(settings))):
        Subsequences(**settings)
