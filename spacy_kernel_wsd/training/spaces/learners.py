"""Components that need no more than a definition or a single example of a sense."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...contexts.features import Vectors
from ...inventory.table import Inventory
from ...model.components.experts import DenseWeights, Experts
from ...model.opening import open_model
from ..examples import Examples
from ..experts.definitions import contrast, defined_chunks, progress
from ..experts.expansions import are_expansions
from ..matrices import chunks_of
from .lender import Lent, wording

_LEVELS = 127


@dataclass(frozen=True)
class Meanings:
    """Each definition's vector, by the definition side of a ready model's shared component."""

    kernel: str = "space"
    model: str = "en"
    expansions: float = 1.0
    """What a definition counts for if it only spells out an abbreviation."""
    weight: float = 0.5

    def fit(self, examples: Examples) -> Experts:
        if self not in examples.memo:
            examples.memo[self] = self._build(examples)
        return examples.memo[self]

    def _build(self, examples: Examples) -> Experts:
        inventory, lent = examples.inventory, Lent(open_model(self.model))
        is_lent, pieces = np.broadcast_to(examples.lent, len(inventory)), []
        for rows in progress(defined_chunks(examples), "Meanings"):
            said = np.array([bool(wording(inventory, row)) for row in rows.tolist()])
            if (said := said & ~is_lent[rows]).any():
                vectors = lent.defined(inventory, rows)[0] * said[:, None]
                trust = np.where(are_expansions(examples)[rows], self.expansions, 1)[:, None]
                pieces.append(_piece(rows, trust * contrast(vectors, inventory.sense_words[rows])))
        return _joined(self.kernel, inventory, pieces)


@dataclass(frozen=True)
class Likeness:
    """How much more a context resembles a sense's examples than uses of a word usually do.

    A sense without examples scores 0, so a few examples can join definitions without swamping
    them. Words without definitions are left to their experts.
    """

    kernel: str = "space"
    usual: float = 0.17
    """The cosine that speaks neither for a sense nor against it."""
    scepticism: float = 2.0
    """With this many examples, a sense's score has half its strength."""
    weight: float = 5.0

    def fit(self, examples: Examples) -> Experts:
        inventory = examples.inventory
        examples = examples.take((examples.defined & inventory.ambiguous)[examples.first_labels])
        if not len(examples):
            return _joined(self.kernel, inventory, [])
        rows, owners = np.unique(examples.first_labels, return_inverse=True)
        shares = 1 / (np.bincount(owners) + self.scepticism)
        means = sparse.csc_array((shares[owners], (owners, np.arange(len(owners)))), dtype="f")
        chunks = progress(chunks_of(np.arange(len(examples))), "Examples")
        vectors = sum(
            means[:, each] @ examples.batch(each).features(self.kernel) for each in chunks
        )
        scored = np.column_stack([vectors, -self.usual * means.sum(axis=1)])
        return _joined(self.kernel, inventory, [_piece(rows, scored)])


def _piece(rows: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, ...]:
    rounded = Vectors.of(vectors[:, :-1], _LEVELS)
    return rows, vectors[:, -1], rounded.values, rounded.scales


def _joined(kernel: str, inventory: Inventory, pieces: list[tuple[np.ndarray, ...]]) -> Experts:
    bias, places = np.zeros(len(inventory), np.float32), np.full(len(inventory), -1, np.int32)
    if not pieces:
        return Experts(bias, [])
    rows, biases, values, scales = map(np.concatenate, zip(*pieces, strict=True))
    bias[rows], places[rows] = biases, np.arange(len(rows))
    return Experts(bias, [DenseWeights(kernel, places, Vectors(values, scales))])
