"""What English says of each synset. It comes from the dictionary of `en`, not from its weights."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ...contexts.features import Vectors
from ...inventory.keys import wordnet_ilis
from ...inventory.table import Inventory
from ...languages.english.language import English
from ...languages.english.morphology import Morphology
from ...model.opening import open_model
from ...resources.synset_vectors import SynsetVectors
from ..resources.domains import weigh_documents
from ..resources.glosses import neighbourhood

_DIMENSIONS, _LEVELS = 128, 3
_BEARERS = 4
"""So many people with one first word make it a first name."""


class Usage(NamedTuple):
    inventory: Inventory
    shares: np.ndarray
    """Each sense's share of its word's uses."""
    counts: np.ndarray
    """About how often each synset would occur in a corpus of SemCor's size."""
    neighbours: sparse.csr_array
    is_name: np.ndarray
    """Whether each synset has a word with a capital."""
    is_first_name: np.ndarray


@cache
def usage() -> Usage:
    """A word's count is SemCor's. Its senses share that by their order and listed frequencies."""
    inventory, morphology = open_model("en").inventory, _morphology()
    words, synsets, size = inventory.sense_words, inventory.synsets, len(inventory.ilis)
    ranks = np.arange(len(inventory)) - inventory.word_starts[words] + 1
    by_rank = shares_of(ranks**-1.5 * np.where(inventory.added, 0.15, 1), words)
    shares = shares_of(by_rank + shares_of(inventory.frequencies, words), words)
    table = dict(zip(morphology.lemmas, morphology.counts.clip(0).tolist(), strict=True))
    listed = zip(inventory.lemmas, inventory.word_pos.tolist(), strict=True)
    uses = np.array([table[lemma][pos] if lemma in table else 0 for lemma, pos in listed])
    counts = np.bincount(synsets, (uses[words] + 0.3) * shares, size)

    is_person = np.array(inventory.supersenses.items) == "noun.person"
    people = (inventory.capitalised & is_person[synsets]).nonzero()[0]
    names = [inventory.lemmas[word] for word in words[people]]
    firsts = Counter(name.partition("_")[0] for name in names if "_" in name)
    is_first = np.bincount(synsets[people], [firsts[name] >= _BEARERS for name in names], size) > 0
    is_name = np.bincount(synsets, inventory.capitalised, size) > 0
    return Usage(inventory, shares, counts, neighbourhood(inventory), is_name, is_first)


@cache
def synset_vectors() -> SynsetVectors:
    """Latent semantic analysis of each synset's gloss, joined with its neighbours'."""
    english, morphology = usage(), _morphology()
    inventory = english.inventory
    counter = CountVectorizer(token_pattern="[a-z]{2,}", stop_words="english", dtype=np.float32)
    texts = (inventory.gloss(row, examples=True) for row in range(len(inventory.ilis)))
    counts = sparse.csr_array(counter.fit_transform(texts))
    forms = counter.get_feature_names_out().tolist()
    _, lemmas = np.unique([max(morphology.bases(x), key=bool) or x for x in forms], False, True)
    counts = counts @ sparse.csr_array((np.ones(len(forms), "f"), (np.arange(len(forms)), lemmas)))
    counts = counts + english.neighbours @ counts
    spread = counts.minimum(1).sum(axis=0)
    matrix = weigh_documents(counts, np.log(counts.shape[0] / spread) * (spread >= 2))
    # Common meanings count for more, or the plants and animals would take most dimensions.
    emphasis = sparse.diags_array((english.counts + 0.3).astype("f") ** 0.35)
    _, singular, right = randomized_svd(emphasis @ matrix, _DIMENSIONS, n_iter=2, random_state=0)
    vectors = normalize(matrix @ normalize(right.T * np.sqrt(singular)))
    # Less what all running text has in common.
    vectors -= np.average(vectors, 0, english.counts)
    rounded = Vectors.of(vectors[wordnet_ilis().argsort()], _LEVELS).values
    scales = 1 / np.maximum(np.linalg.norm(rounded.astype("f"), axis=1), 1)
    return SynsetVectors(Vectors(rounded, scales), notice=inventory.notice)


def shares_of(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    return values / np.maximum(np.bincount(owners, values)[owners], 1e-12)


def _morphology() -> Morphology:
    language = open_model("en").analyser.language
    assert isinstance(language, English) and language.morphology
    return language.morphology
