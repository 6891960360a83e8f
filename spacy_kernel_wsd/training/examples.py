"""Labelled targets, as learners receive them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ..arrays import Ragged, starts_of
from ..contexts.analyser import Analyser
from ..contexts.given import locate
from ..contexts.labelled import NO_WORD, Instance
from ..contexts.targets import Contexts
from ..contexts.tokens import Tokens
from ..errors import ConfigError
from ..inventory.table import Inventory
from ..kernels.base import Kernel, Resources
from ..model.batch import Batch, Component, candidates

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Examples:
    contexts: Contexts
    labels: Ragged
    """The right senses of each target, as rows of the inventory."""
    natural: np.ndarray
    """False for a dictionary's illustration, which says nothing of how common its sense is."""
    instances: np.ndarray
    """Each target's position among all the documents' instances."""
    inventory: Inventory
    analyser: Analyser
    kernels: Mapping[str, Kernel] = field(default_factory=dict)
    resources: Resources = field(default_factory=dict)
    private: bool = False
    """Whether names are hidden in the texts, and must be in any others."""
    lent: np.ndarray | bool = False
    """Whether another model scores each sense, in place of its definition and its rank."""
    partial: np.ndarray | bool = False
    """Whether the illustrations of each sense's word leave out some of its senses."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """For work that does not depend on the labels, which all folds share."""

    def __len__(self) -> int:
        return len(self.contexts)

    def take(self, rows: np.ndarray) -> "Examples":
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        sizes = self.labels.starts[rows + 1] - self.labels.starts[rows]
        labels = Ragged(starts_of(sizes), self.labels.gather(rows)[1])
        return replace(
            self,
            contexts=self.contexts.take(rows),
            labels=labels,
            natural=self.natural[rows],
            instances=self.instances[rows],
        )

    def ambiguous(self) -> "Examples":
        """Those that word experts learn from."""
        partial = np.broadcast_to(self.partial, len(self.inventory))[self.first_labels]
        whole = self.natural | ~partial
        return self.take(whole & (self.inventory.polysemy[self.contexts.words] > 1))

    @property
    def defined(self) -> np.ndarray:
        """Whether any sense of each sense's word has a definition."""
        if "defined" not in self.memo:
            blank = np.array([not each for each in self.inventory.definitions], bool)
            self.memo["defined"] = ~self.inventory.throughout(blank[self.inventory.synsets])
        return self.memo["defined"]

    def batch(self, rows: np.ndarray | slice) -> Batch:
        return Batch(self.contexts.take(rows), self.inventory, self.kernels, self.resources)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """As `Batch.pairs`, for all the targets."""
        return candidates(self.inventory, self.contexts.words)

    @cached_property
    def truth(self) -> np.ndarray:
        """Whether each pair is right."""
        targets, senses = self.pairs
        first_pairs, owners = targets.searchsorted(np.arange(len(self))), self.labels.owners
        truth = np.zeros(len(senses), bool)
        truth[first_pairs[owners] + self.labels.values - senses[first_pairs[owners]]] = True
        return truth

    @property
    def seen(self) -> np.ndarray:
        """Whether each sense has an example that is no illustration."""
        return np.isin(np.arange(len(self.inventory)), self.take(self.natural).labels.values)

    @property
    def first_labels(self) -> np.ndarray:
        return self.labels.values[self.labels.starts[:-1]]

    @property
    def docs(self) -> np.ndarray:
        return self.contexts.tokens.docs[self.contexts.first]

    def usable(self, weights: Mapping[str, float] | None) -> dict[str, float]:
        """A learner's kernels (by default all, at 1), less those left out for want of a tagger."""
        weights = dict.fromkeys(self.kernels, 1.0) if weights is None else weights
        return {name: weight for name, weight in weights.items() if weight and name in self.kernels}


@runtime_checkable
class Learner(Protocol):
    @property
    def weight(self) -> float:
        """The component's weight in the sum, before calibration."""

    def fit(self, examples: Examples) -> Component: ...


def check_kernel_names(learner: Learner, kernels: Mapping[str, Kernel]) -> None:
    if unknown := set(getattr(learner, "kernels", None) or ()) - kernels.keys():
        raise ConfigError(
            f"A learner lists {sorted(unknown)}, but the kernels are {list(kernels)}."
        )


def gather_examples(
    tokens: Tokens,
    instances: Sequence[Sequence[Instance]],
    inventory: Inventory,
    analyser: Analyser,
    natural_docs: int,
) -> Examples:
    """The instances that have a sense of the inventory. Documents after the natural ones are
    illustrations."""
    flat = [instance for in_doc in instances for instance in in_doc]
    spans = locate(tokens, instances)
    labels = [_sense_rows(instance, inventory) for instance in flat]
    kept = np.array([bool(rows) for rows in labels], bool) & (spans[0] >= 0)
    if lost := [
        each
        for each, used in zip(flat, kept, strict=True)
        if not used and set(each.senses) - {NO_WORD}
    ]:
        log.warning(
            "Left out %d examples whose sense is not in the inventory, such as %s (%s).",
            *(len(lost), lost[0].place or lost[0].id, lost[0].senses[0]),
        )
    rows = Ragged.of([labels[number] for number in kept.nonzero()[0]])
    words = inventory.sense_words[rows.values[rows.starts[:-1]]].astype(np.int32)
    contexts = Contexts(tokens, words, *spans[:, kept])
    natural = tokens.docs[contexts.first] < natural_docs
    return Examples(contexts, rows, natural, kept.nonzero()[0], inventory, analyser)


def _sense_rows(instance: Instance, inventory: Inventory) -> list[int]:
    """The instance's senses that belong to one word: the one it names, or its first sense's."""
    words = inventory.words(instance.lemma, instance.pos) if instance.lemma else []
    keyed = (inventory.rows_by_key.get(sense) for sense in instance.senses)
    keys = inventory.keys.items
    for word in [*words, *(inventory.sense_words[row] for row in keyed if row is not None)]:
        if rows := [row for row in inventory.sense_rows(word) if keys[row] in instance.senses]:
            return rows
    return []
