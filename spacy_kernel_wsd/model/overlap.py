"""The overlap component: the very words that a context shares with the glosses around a sense."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Ragged, require
from ..compiled import compiled
from ..inventory.table import Inventory
from ..kernels.base import Kernel, resource
from ..parts import Part
from ..resources.domain_model import DomainModel
from .batch import Batch

_OTHER_SENTENCES = 0.4
"""What a word counts for outside the target's sentence."""
_UNSEEN_CONTEXT = 100.0
"""Added to a context's weight, or one shared word would decide a short text."""


@dataclass(frozen=True, eq=False)
class Overlap(Part):
    """The cosine of each synset's signature and the context's √(IDF · fading · frequency)."""

    domain: str
    """The domain model whose terms and IDF these are."""
    fading: np.ndarray
    """The weight of a token at each distance from the target."""
    signatures: Ragged
    strengths: np.ndarray
    """The weight of each term of the signatures, in 255ths."""

    @property
    def uses(self) -> set[str]:
        return {self.domain}

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        model, contexts = resource(batch.resources, self.domain, DomainModel), batch.contexts
        tokens, (targets, senses) = contexts.tokens, batch.pairs
        docs, synsets = tokens.docs[contexts.first], batch.inventory.synsets[senses]
        windows = (
            contexts.first,
            contexts.last,
            tokens.doc_starts[docs],
            tokens.doc_starts[docs + 1],
        )
        ranges = self.signatures.starts[synsets], self.signatures.starts[synsets + 1]
        context = model.rows(tokens), tokens.sentences, model.weights, self.fading, *windows
        signatures = *ranges, self.signatures.values, self.strengths
        return {"": _overlaps(*context, targets, *signatures) / 255}

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(len(self.signatures) == len(inventory.hypernyms), "a signature for each synset")
        require(self.signatures.values.dtype.kind == "u", "unsigned terms")
        require(self.strengths.shape == self.signatures.values.shape, "a strength for each term")


@compiled
def _overlaps(
    rows: np.ndarray,
    sentences: np.ndarray,
    idf: np.ndarray,
    fading: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    doc_starts: np.ndarray,
    doc_ends: np.ndarray,
    targets: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    terms: np.ndarray,
    strengths: np.ndarray,
) -> np.ndarray:
    scores = np.empty(len(targets), np.float32)
    bag = np.empty(len(idf), np.float32)
    for term in range(len(bag)):
        bag[term] = 0
    pair = 0
    for target in range(len(first)):
        left = max(doc_starts[target], first[target] - len(fading) + 1)
        right = min(doc_ends[target], last[target] + len(fading))
        own, total = rows[last[target]], _UNSEEN_CONTEXT
        for at in range(left, right):
            distance = max(first[target] - at, at - last[target], 0)
            # Without a branch, since no predictor could learn it.
            weight = idf[rows[at]] * fading[distance] * ((rows[at] >= 0) & (rows[at] != own))
            weight *= 1.0 if sentences[at] == sentences[first[target]] else _OTHER_SENTENCES
            bag[rows[at]] += weight
            total += weight
        while pair < len(targets) and targets[pair] == target:
            shared = 0.0
            for entry in range(starts[pair], ends[pair]):
                if terms[entry] < len(bag) and bag[terms[entry]] > 0:
                    shared += strengths[entry] * bag[terms[entry]] ** 0.5
            scores[pair] = shared / total**0.5
            pair += 1
        for at in range(left, right):
            bag[rows[at]] = 0
    return scores
