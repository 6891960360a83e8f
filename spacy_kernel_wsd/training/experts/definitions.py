"""Definitions as evidence: a sense scores by how much its definition resembles the context."""

import re
from dataclasses import dataclass, replace

import numpy as np
from spacy.tokens import Doc

from ...arrays import starts_of
from ...contexts.analyser import Analyser
from ...contexts.features import Sparse, Vectors
from ...contexts.targets import Contexts
from ...errors import ConfigError
from ...inventory.sense import Sense
from ...inventory.table import Inventory
from ...kernels.bags import BagOfWords, Domain
from ...model.experts import DenseWeights, Experts, SparseWeights, Weights
from ..examples import Examples

_LONGEST = 200
_LABEL_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]{2,}|[A-Z]{3,}")


@dataclass(frozen=True)
class Definitions:
    """Each definition's features become its sense's weights, so no example is needed."""

    kernels: dict[str, float]
    """Bag-of-words and domain kernels, and their weights."""
    labels: float = 0.5
    """What a label such as "river_bank" counts for, where there is no definition."""
    weight: float = 1.0

    def fit(self, examples: Examples) -> Experts:
        inventory = examples.inventory
        senses = [inventory.sense(row) for row in range(len(inventory))]
        tokens = examples.analyser.read(gloss_docs(inventory, examples.analyser))
        starts = tokens.doc_starts[:-1]
        glosses = Contexts(tokens, inventory.sense_words, starts, starts, np.full(len(starts), -1))
        trust = np.array([1.0 if sense.definition else self.labels for sense in senses])
        blocks: list[Weights] = []
        for name, weight in examples.usable(self.kernels).items():
            kernel = examples.kernels[name]
            if not isinstance(kernel, BagOfWords | Domain):
                raise ConfigError(f"Definitions suit bag-of-words and domain kernels, not {name}.")
            even = replace(kernel, window=_LONGEST, decay=1.0, within_sentence=False)
            features = even.unit_features(glosses, examples.resources)
            if isinstance(features, Sparse):
                blocks.append(_sparse_weights(name, features, weight * trust, inventory))
            else:
                vectors = _contrast(features, inventory) * (weight * trust)[:, None]
                blocks.append(DenseWeights(name, np.arange(len(senses)), Vectors.of(vectors)))
        return Experts(np.zeros(len(senses), np.float32), blocks)


def gloss_docs(inventory: Inventory, analyser: Analyser, with_lemmas: bool = False) -> list[Doc]:
    """A text for each sense. It begins with the word or with a blank, which stands as target."""
    senses = (inventory.sense(row) for row in range(len(inventory)))
    texts = (f"{sense.lemma if with_lemmas else '_'} {_gloss(sense)}" for sense in senses)
    return list(analyser.tokenizer.pipe(texts))


def _gloss(sense: Sense) -> str:
    """The label's words and the definition, without the word itself, which all senses share."""
    label = " ".join(_LABEL_WORD.findall(sense.key))
    itself = re.escape(sense.lemma).replace("_", r"[\s_]+")
    return re.sub(rf"(?i)\b{itself}s?\b", " ", f"{label} ; {sense.definition or ''}")


def _contrast(vectors: np.ndarray, inventory: Inventory) -> np.ndarray:
    """Less their word's mean, so that a sense with no definition is neither ahead nor behind."""
    present, firsts = vectors.any(axis=1, keepdims=True), inventory.word_starts[:-1]
    means = np.add.reduceat(vectors, firsts) / np.maximum(np.add.reduceat(1 * present, firsts), 1)
    return (vectors - means[inventory.sense_words]) * present


def _sparse_weights(
    name: str, features: Sparse, scales: np.ndarray, inventory: Inventory
) -> SparseWeights:
    senses, slots = features.values.nonzero()
    words, keys = inventory.sense_words[senses], features.keys[senses, slots]
    values = (features.values[senses, slots] * scales[senses]).astype(np.float32)
    ranks = (senses - inventory.word_starts[words]).astype(np.uint16)
    order = np.lexsort((keys, words))
    starts = starts_of(np.bincount(words, minlength=len(inventory.word_pos)))
    return SparseWeights(name, starts, keys[order], ranks[order], values[order], 1.0)
