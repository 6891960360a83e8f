"""The matching component: a two-sided encoder's kernel between a context and a definition."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import require
from ...contexts.features import Vectors
from ...inventory.table import Inventory
from ...kernels.base import Kernel, resource
from ...kernels.contextual import Contextual
from ...parts import Part
from ...resources.synset_vectors import SynsetVectors
from ...resources.two_sided import TwoSided
from ..batch import Batch
from .experts import check_sense_rows

_SYNONYMS = 2
_ABBREVIATION = 4
_LEVELS = 127
_WIDE_WINDOW, _WIDE_SHARE = 10, 2 / 3


@dataclass(frozen=True, eq=False)
class Matching(Part):
    kernel: str
    rows: np.ndarray
    """Each sense's stored vector, or -1. A word with none has its definitions read when it is
    first met."""
    vectors: Vectors | SynsetVectors
    """The latter are a part, which the models of several languages share."""
    centre: np.ndarray | None = None
    """Taken from each context's vector, or a definition like most others would fit any context."""
    wide: np.ndarray | None = None
    """Which words are abbreviations, whose own letters tell the encoder less than the words
    around them do."""

    @property
    def uses(self) -> set[str]:
        return {self.kernel}

    @property
    def stored(self) -> Vectors:
        return self.vectors.vectors if isinstance(self.vectors, SynsetVectors) else self.vectors

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        (targets, senses), words = batch.pairs, batch.contexts.words
        contexts, inventory = self.encode(batch), batch.inventory
        scores = self.stored.dots(self.rows[senses], contexts, targets)
        unread = self.rows[inventory.word_starts[words]] < 0
        firsts = targets.searchsorted(np.arange(len(words)))
        for target in unread.nonzero()[0].tolist():
            vectors = self.read(int(words[target]), batch)
            slots = np.arange(len(vectors))
            scores[firsts[target] + slots] = vectors.dots(slots, contexts, slots * 0 + target)
        return {"": scores}

    def encode(self, batch: Batch) -> np.ndarray:
        features = batch.features(self.kernel)
        assert isinstance(features, np.ndarray)
        if self.wide is not None and (wide := self.wide[batch.contexts.words]).any():
            kernel = batch.kernels[self.kernel]
            assert isinstance(kernel, Contextual)
            kernel, features = replace(kernel, window=_WIDE_WINDOW), features.copy()
            around = kernel.unit_features(batch.contexts.take(wide), batch.resources)
            features[wide] += _WIDE_SHARE * (around - features[wide])
        return features if self.centre is None else features - self.centre

    def read(self, word: int, batch: Batch) -> Vectors:
        if word not in self._read:
            kernel, inventory = batch.kernels[self.kernel], batch.inventory
            assert isinstance(kernel, Contextual)
            encoder = resource(batch.resources, kernel.encoder, TwoSided)
            self._read[word] = Vectors.of(read_definitions(encoder, inventory, word), _LEVELS)
        return self._read[word]

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        check_sense_rows(self.rows, self.stored, inventory)
        require(isinstance(kernels[self.kernel], Contextual), "an encoder's kernel")
        flags = np.zeros(len(inventory.lemmas), bool) if self.wide is None else self.wide
        require(flags.shape == (len(inventory.lemmas),) and flags.dtype == bool, "a flag a word")

    @cached_property
    def _read(self) -> dict[int, Vectors]:
        return {}


def read_definitions(encoder: TwoSided, inventory: Inventory, word: int) -> np.ndarray:
    """A sense that nothing describes gets the others' mean, so it is neither ahead nor behind."""
    entries = []
    for row in inventory.sense_rows(word):
        sense = inventory.sense(row)
        # An inventory keeps only whether a word has a capital.
        capitals = str.upper if len(sense.lemma) <= _ABBREVIATION else str.title
        spelling = capitals(sense.lemma) if inventory.capitalised[row] else sense.lemma
        head = ", ".join([spelling, *sense.synonyms[:_SYNONYMS]]).replace("_", " ")
        entries.append((head, sense.definition or inventory.label_words(sense.key)))
    vectors = encoder.definitions(entries)
    described = np.array([bool(definition) for _, definition in entries])
    vectors[~described] = vectors[described].mean(axis=0) if described.any() else 0
    return vectors
