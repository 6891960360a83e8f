"""The shared component's definition side: a ridge regression from a definition's words to the
vector that its sense was given, so that a definition from any dictionary gets one too."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.preprocessing import normalize

from ...contexts.analyser import Analyser
from ...contexts.features import Vectors
from ...inventory.pos import ANY, NOUN, PARTS_OF_SPEECH
from ...kernels.base import resource
from ...model.components.shared import DefinitionSide, Shared
from ...resources.domain_model import DomainModel
from ..examples import Examples

_LABEL = re.compile(r"^\W*\([^)]*\)\s*(?=\S)")
_DOMAIN_DECAY, _TERM_DECAY = 0.93, 0.85
_STOP_WORD_IDF = 1.5
_TERM_SCALE, _HEAD_SCALE = 0.5, 0.3
_MIN_COUNT = 4
_STEPS = 30
_LEVELS = 7
_SAMPLE = 10_000


class Wordings(NamedTuple):
    """A row for each definition."""

    dense: np.ndarray
    """The domain vectors of all its words and of its head word, and its part of speech."""
    terms: sparse.csr_array
    """Its words, the first ones weighing most, beside its head word."""
    bag: sparse.csr_array
    """Its words by their IDF alone, at unit length."""


def read_wordings(
    definitions: Sequence[str], pos: np.ndarray, analyser: Analyser, domain: DomainModel
) -> Wordings:
    tokens = analyser.read_texts(_LABEL.sub("", each) for each in definitions)
    known = (domain.rows(tokens)[:-1] >= 0).nonzero()[0]
    rows, docs = domain.rows(tokens)[known], tokens.docs[known]
    idf, places = domain.idf[rows], known - tokens.doc_starts[docs]

    def matrix(values: np.ndarray) -> sparse.csr_array:
        shape = len(definitions), len(domain.terms)
        weights = sparse.csr_array((values.astype(np.float32), (docs, rows)), shape)
        weights.eliminate_zeros()
        return normalize(weights)

    def domains(weights: sparse.csr_array) -> np.ndarray:
        used = np.unique(weights.indices)
        return normalize(weights[:, used] @ domain.vectors[used].astype(np.float32))

    # A noun's head is the last of its definition's first run of nouns.
    is_noun = tokens.classes == NOUN
    ends_run = is_noun & ~np.append(is_noun[1:] & (np.diff(tokens.docs) == 0), False)
    possible = ((idf > 0) & (ends_run[known] | ~np.isin(pos[docs], (NOUN, ANY)))).nonzero()[0]
    heads = matrix(np.isin(np.arange(len(known)), possible[np.unique(docs[possible], True)[1]]))
    terms = matrix(np.maximum(idf, _STOP_WORD_IDF) ** 0.5 * _TERM_DECAY**places)
    classes = np.eye(len(PARTS_OF_SPEECH), dtype=np.float32)[np.where(pos == ANY, NOUN, pos)]
    return Wordings(
        np.hstack([domains(matrix(idf * _DOMAIN_DECAY**places)), domains(heads), classes]),
        sparse.hstack([terms * _TERM_SCALE, heads * _HEAD_SCALE], format="csr"),
        matrix(idf),
    )


def side_vectors(side: DefinitionSide, wordings: Wordings) -> np.ndarray:
    terms = wordings.terms[:, side.terms]
    used = np.unique(terms.indices)
    return wordings.dense @ side.projection + terms[:, used] @ side.vectors[used]


def learn_side(shared: Shared, examples: Examples, domain: str) -> DefinitionSide:
    inventory = examples.inventory
    rows, senses = np.unique(shared.rows, return_index=True)
    rows, senses = rows[rows >= 0], senses[rows >= 0]
    if (key := ("wordings", domain, senses.tobytes())) not in examples.memo:
        texts = [inventory.definitions[synset] for synset in inventory.synsets[senses]]
        pos = inventory.word_pos[inventory.sense_words[senses]]
        model = resource(examples.resources, domain, DomainModel)
        examples.memo[key] = read_wordings(texts, pos, examples.analyser, model)
    dense, terms, _ = examples.memo[key]
    common = (np.bincount(terms.indices, minlength=terms.shape[1]) >= _MIN_COUNT).nonzero()[0]
    # A vector that examples shaped says more than one that is its gloss and its relatives'.
    trust = 1 + np.isin(rows, shared.rows[examples.labels.values])[:, None].astype(np.float32)
    weights = _ridge(dense, terms[:, common], shared.vectors[rows], trust)
    projection, vectors = np.split(weights, [dense.shape[1]])
    contexts = shared.encode(examples.batch(slice(None, None, len(examples) // _SAMPLE + 1)))
    centre = contexts.mean(axis=0)
    spread = centre, float(np.linalg.norm(contexts - centre, axis=1).mean())
    stored = common.astype(np.int32), Vectors.of(vectors, _LEVELS)
    return DefinitionSide(domain, projection, *stored, *spread)


def _ridge(
    dense: np.ndarray, terms: sparse.csr_array, wanted: np.ndarray, trust: np.ndarray
) -> np.ndarray:
    """Conjugate gradients for all the dimensions at once."""

    def back(errors: np.ndarray) -> np.ndarray:
        return np.vstack([dense.T @ (errors * trust), terms.T @ (errors * trust)])

    def apply(flat: np.ndarray) -> np.ndarray:
        first, second = np.split(flat.reshape(right.shape), [dense.shape[1]])
        return back(dense @ first + terms @ second).ravel() + flat

    right = back(wanted)
    diagonal = np.vstack([np.square(dense).T @ trust, terms.power(2).T @ trust]) + 1
    system = LinearOperator((right.size, right.size), apply, dtype=np.float32)
    scaling = sparse.diags_array((1 / diagonal).repeat(right.shape[1]))
    return cg(system, right.ravel(), maxiter=_STEPS, M=scaling)[0].reshape(right.shape)
