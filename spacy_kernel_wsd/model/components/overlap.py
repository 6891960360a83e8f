"""The overlap component: the very words that a context shares with the glosses around a sense."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Ragged, require
from ...compiled import compiled, prefetch
from ...inventory.table import Inventory
from ...kernels.base import Kernel, resource
from ...parts import Part
from ...resources.domain_model import DomainModel
from ..batch import Batch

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
        text = model.rows(tokens), tokens.sentences, tokens.docs, tokens.doc_starts
        windows = model.idf, self.fading, contexts.first, contexts.last
        signatures = self.signatures.starts, self.signatures.values, self.strengths
        pairs = targets, batch.inventory.synsets[senses]
        return {"": _overlaps(*text, *windows, *pairs, *signatures)}

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(len(self.signatures) == len(inventory.hypernyms), "a signature for each synset")
        require(self.signatures.values.dtype.kind == "u", "unsigned terms")
        require(self.strengths.shape == self.signatures.values.shape, "a strength for each term")


@compiled
def _overlaps(
    rows: np.ndarray,
    sentences: np.ndarray,
    docs: np.ndarray,
    doc_starts: np.ndarray,
    idf: np.ndarray,
    fading: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    targets: np.ndarray,
    synsets: np.ndarray,
    starts: np.ndarray,
    terms: np.ndarray,
    strengths: np.ndarray,
) -> np.ndarray:
    low, high, reach = len(docs), 0, len(fading) - 1
    for target in range(len(first)):
        low, high = min(low, max(first[target] - reach, 0)), max(high, last[target] + reach + 1)
    # The tokens that count, and how many of them come before each position.
    size = max(min(high, len(docs)) - low, 0)
    counted, before, count = np.empty(size + 1, np.uint64), np.empty(size + 1, np.uint64), 0
    for at in range(low, low + size):
        counted[count], before[at - low] = at, count
        count += (rows[at] >= 0) & (idf[rows[at]] != 0)
    before[size] = count

    scores, bag = np.zeros(len(targets), np.float32), np.zeros(len(idf) + 1, np.float32)
    end, unknown = 0, np.uint32(len(idf))
    for target in range(len(first)):
        pair, entries = end, 0
        while end < len(targets) and targets[end] == target:
            start, stop = starts[synsets[end]], starts[synsets[end] + 1]
            prefetch(starts, synsets[min(end + 16, len(targets) - 1)])
            prefetch(strengths, start)
            prefetch(terms, start)
            prefetch(terms, stop)
            end, entries = end + 1, entries + stop - start
        if not entries:
            continue
        opening, closing = first[target], last[target]
        left = before[max(doc_starts[docs[opening]], opening - reach) - low]
        right = before[min(doc_starts[docs[opening] + 1], closing + reach + 1) - low]
        own, sentence, total = rows[closing], sentences[opening], np.float32(_UNSEEN_CONTEXT)
        for each in range(left, right):
            place = counted[each]
            row, distance = (
                np.uint32(rows[place]),
                max(opening - np.int64(place), np.int64(place) - closing, 0),
            )
            # Without a branch, since no predictor could learn it.
            weight = idf[row] * fading[np.uint64(distance)] * np.float32(rows[place] != own)
            weight *= np.float32(1 if sentences[place] == sentence else _OTHER_SENTENCES)
            bag[row] += weight
            total += weight
        for pair in range(pair, end):  # noqa: B020
            shared = np.float32(0)
            for entry in range(
                np.uint64(starts[synsets[pair]]), np.uint64(starts[synsets[pair] + 1])
            ):
                shared += np.float32(strengths[entry]) * np.sqrt(
                    bag[min(np.uint32(terms[entry]), unknown)]
                )
            scores[pair] = shared / (255 * np.sqrt(total))
        for each in range(left, right):
            bag[np.uint32(rows[counted[each]])] = 0
    return scores
