"""Definitions as evidence: a sense scores by how much its definition resembles the context."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from sklearn.preprocessing import normalize
from spacy.tokens import Doc
from tqdm import tqdm

from ...arrays import changes, starts_of
from ...contexts.analyser import Analyser
from ...contexts.features import Sparse, Vectors
from ...contexts.targets import Contexts
from ...errors import ConfigError
from ...inventory.table import Inventory
from ...kernels.bags import BagOfWords, Domain
from ...model.components.experts import DenseWeights, Experts, SparseWeights, Weights
from ..examples import Examples
from .expansions import are_expansions, looked_up

_LONGEST = 200
_CHUNK = 2000


@dataclass(frozen=True)
class Definitions:
    """Each definition's features become its sense's weights, so no example is needed."""

    kernels: dict[str, float]
    """Bag-of-words and domain kernels, and their weights."""
    expansions: dict[str, float] | None = None
    """Other weights, for an abbreviation whose definitions mostly just spell it out. Any that
    is one of WordNet's words then has WordNet's definition too."""
    brevity: float = 0.0
    """What such a definition loses, times the log of its words: common things have short names."""
    labels: float = 0.5
    """What a label such as "river_bank" counts for, where there is no definition."""
    weight: float = 1.0
    levels: int | None = None
    """Round the dense weights to integers from -`levels` to `levels`."""

    def fit(self, examples: Examples) -> Experts:
        if (key := repr(self)) not in examples.memo:
            examples.memo[key] = self._build(examples)
        return examples.memo[key]

    def _build(self, examples: Examples) -> Experts:
        inventory = examples.inventory
        chunks = defined_chunks(examples)
        found = [list(self._weigh(examples, each)) for each in progress(chunks, "Definitions")]
        bias = np.zeros(len(inventory), np.float32)
        for rows, each in zip(chunks, found, strict=True):
            (bias[rows],) = each.pop(0)
        blocks: list[Weights] = []
        weights = zip(*found, strict=True)
        for name, pieces in zip(examples.usable(self.kernels), weights, strict=False):
            columns = [np.concatenate(column) for column in zip(*pieces, strict=True)]
            if isinstance(examples.kernels[name], BagOfWords):
                blocks.append(_sparse_weights(name, inventory, *columns))
            else:
                places, rows = np.full(len(inventory), -1, np.int32), np.concatenate(chunks)
                places[rows] = np.arange(len(rows))
                blocks.append(DenseWeights(name, places, Vectors(*columns)))
        return Experts(bias, blocks)

    def _weigh(self, examples: Examples, rows: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """Some senses' biases and then, for each kernel, the columns of their weights."""
        inventory, words = examples.inventory, examples.inventory.sense_words[rows]
        senses = [inventory.sense(row) for row in rows]
        is_short = are_expansions(examples)[rows] & bool(self.expansions)
        texts = [each.definition or "" for each in senses]
        glosses = whole_texts(examples, gloss_docs(inventory, examples.analyser, rows), words)
        named = {at: text for at in is_short.nonzero()[0] if (text := looked_up(texts[at]))}
        said = map(examples.analyser.tokenizer, (f"_ {text}" for text in named.values()))
        entries = whole_texts(examples, said, words[list(named)])
        trust = np.array([1.0 if each.definition else self.labels for each in senses])
        trust *= ~np.broadcast_to(examples.lent, len(inventory))[rows]
        sizes = np.log([[text.count(" ") + 1.0] for text in texts])
        yield (-self.brevity * contrast(sizes + 1, words)[:, 0] * is_short * trust,)
        for name, usual in examples.usable(self.kernels).items():
            weight = np.where(is_short, (self.expansions or {}).get(name, usual), usual)
            kernel = examples.kernels[name]
            if not isinstance(kernel, BagOfWords | Domain):
                raise ConfigError(f"Definitions suit bag-of-words and domain kernels, not {name}.")
            even = replace(kernel, window=_LONGEST, decay=1.0, within_sentence=False)
            features = even.unit_features(glosses, examples.resources)
            if isinstance(features, Sparse):
                at = features.values.nonzero()
                values = features.values[at] * (weight * trust)[at[0]]
                yield rows[at[0]], features.keys[at], values.astype(np.float32)
            else:
                if named:
                    both = features[list(named)] + even.unit_features(entries, examples.resources)
                    features[list(named)] = normalize(both)
                scaled = contrast(features, words) * (weight * trust)[:, None]
                vectors = Vectors.of(scaled, self.levels)
                yield vectors.values, vectors.scales


def whole_texts(examples: Examples, docs: Iterable[Doc], words: np.ndarray) -> Contexts:
    """Each text as the context of its first token."""
    tokens = examples.analyser.read(list(docs))
    starts = tokens.doc_starts[:-1]
    return Contexts(tokens, words, starts, starts, np.full(len(starts), -1))


def defined_chunks(examples: Examples) -> list[np.ndarray]:
    """The senses that definitions tell apart. Chunks of whole words keep memory flat."""
    inventory = examples.inventory
    lent = np.broadcast_to(examples.lent, len(inventory))
    rows = (inventory.ambiguous & ~inventory.throughout(lent)).nonzero()[0]
    starts = changes(inventory.sense_words[rows]).nonzero()[0]
    return np.split(rows, starts[changes(starts // _CHUNK)])[1:]


def progress(steps: Iterable, name: str) -> Iterable:
    return tqdm(steps, name, disable=None, leave=False, delay=1)


def gloss_docs(
    inventory: Inventory, analyser: Analyser, rows: Iterable[int], with_lemmas: bool = False
) -> Iterator[Doc]:
    """A text for each sense. It begins with the word or with a blank, which stands as target."""
    for row in rows:
        sense, synset = inventory.sense(row), inventory.synsets[row]
        label = inventory.label_words(sense.key)
        further = filter(None, (inventory.synonyms[synset], inventory.examples[synset]))
        text = " ; ".join([label, sense.definition or "", *further]).replace("\n", " ; ")
        # All the senses share the word itself.
        itself = re.escape(sense.lemma).replace("_", r"[\s_]+")
        text = re.sub(rf"(?i)\b{itself}s?\b", " ", text)
        yield analyser.tokenizer(f"{sense.lemma if with_lemmas else '_'} {text}")


def contrast(vectors: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Less their word's mean, so that a sense with no definition is neither ahead nor behind."""
    present, firsts = vectors.any(axis=1, keepdims=True), changes(words).nonzero()[0]
    means = np.add.reduceat(vectors, firsts) / np.maximum(np.add.reduceat(1 * present, firsts), 1)
    return (vectors - means[changes(words).cumsum() - 1]) * present


def _sparse_weights(
    name: str, inventory: Inventory, senses: np.ndarray, keys: np.ndarray, values: np.ndarray
) -> SparseWeights:
    words = inventory.sense_words[senses]
    ranks = (senses - inventory.word_starts[words]).astype(np.uint16)
    order = np.lexsort((keys, words))
    starts = starts_of(np.bincount(words, minlength=len(inventory.word_pos)))
    return SparseWeights(name, starts, keys[order], ranks[order], values[order], 1.0)
