"""Learn the small tagger from a pipeline's tags and lemmas."""

from itertools import islice

import numpy as np

from ..arrays import changes
from ..contexts.features import FeatureTable, Vectors, mix
from ..contexts.tokens import Tokens
from ..errors import DataError
from ..languages.english.tagger import Lookup, Tagger, regular_lemmas, tag_features
from ..languages.english.tags import PENN
from .experts.perceptron import averaged_perceptron
from .matrices import chunks_of, compact, stack

_EPOCHS = 5
_MIN_COUNT = 3
_MAX_FEATURES = 100_000


def learn_tagger(tokens: Tokens) -> Tagger:
    tagged = (tokens.codes >= 0).nonzero()[0]
    if not len(tagged):
        raise DataError(
            "The corpus has no English tags. Convert it with: spacy project run convert"
        )
    usual_tags = _commonest(tokens.forms[tagged], tokens.codes[tagged].astype(np.int16))
    keys, matrix = compact(
        stack([tag_features(tokens, chunk, usual_tags) for chunk in chunks_of(tagged)]), _MIN_COUNT
    )
    epochs = averaged_perceptron(matrix, tokens.codes[tagged, None] == np.arange(len(PENN)))
    weights = next(islice(epochs, _EPOCHS - 1, None))
    strongest = np.sort(np.argsort(-np.abs(weights).max(axis=1), kind="stable")[:_MAX_FEATURES])
    table = FeatureTable(keys[strongest], Vectors.of(weights[strongest], 15))

    spellings = mix(tokens.forms, tokens.tags)[tagged]
    lemmas, regular = _commonest(spellings, tokens.lemmas[tagged]), regular_lemmas(tokens, tagged)
    odd = np.isin(lemmas.keys, spellings[lemmas.get(spellings, regular) != regular])
    return Tagger(usual_tags, table, Lookup(lemmas.keys[odd], lemmas.values[odd]))


def _commonest(keys: np.ndarray, values: np.ndarray) -> Lookup:
    """Each key's commonest value, where the two occur together often enough to be trusted."""
    pairs = mix(keys, values.astype(np.uint64))
    _, rows, counts = np.unique(pairs, return_index=True, return_counts=True)
    order = np.lexsort((-counts, keys[rows]))
    rows = rows[order[counts[order] >= _MIN_COUNT]]
    rows = rows[changes(keys[rows])]
    return Lookup(keys[rows], values[rows])
