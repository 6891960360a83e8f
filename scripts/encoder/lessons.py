"""Labelled documents as the windows and targets on which an encoder is tuned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from spacy.tokens import Doc
from tokenizers import Tokenizer

from spacy_kernel_wsd.arrays import Ragged, starts_of
from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.given import locate
from spacy_kernel_wsd.corpora.docs import instances_of
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.resources.encoder_windows import Windows

_BATCH_PIECES = 384
# A sense with more examples than this counts as the square root of the excess.
_PLENTY = 30
# A window with this weight of targets for each piece is read in every epoch.
_DENSE = 0.2


@dataclass(frozen=True, eq=False)
class Lessons:
    """The targets are the instances of ambiguous words; each has one gold sense."""

    windows: Windows
    senses: np.ndarray
    counts: np.ndarray
    """How many targets have each sense of the inventory."""
    targets: Ragged
    """For each window, the target of each of its targets' pieces."""
    places: Ragged
    """Where in the window those pieces are."""

    @classmethod
    def of(cls, docs: Sequence[Doc], inventory: Inventory, tokenizer: Tokenizer) -> "Lessons":
        tokens = Analyser(bare_language("en")).read(docs)
        instances = [[each for each in instances_of(doc) if each.senses] for doc in docs]
        first, last, _ = locate(tokens, instances)
        keys = [each.senses[0] for in_doc in instances for each in in_doc]
        senses = np.array([inventory.rows_by_key[key] for key in keys])
        useful = (first >= 0) & (inventory.polysemy[inventory.sense_words[senses]] > 1)
        windows = Windows.of(tokens, tokenizer)
        targets, pieces, owners = windows.locate(first[useful], last[useful])
        places = windows.places(pieces, owners)
        order = owners.argsort(kind="stable")
        starts = starts_of(np.bincount(owners, minlength=len(windows)))
        counts = np.bincount(senses[useful], minlength=len(inventory))
        columns = Ragged(starts, targets[order]), Ragged(starts, places[order])
        return cls(windows, senses[useful], counts, *columns)

    def weights(self, targets: np.ndarray) -> np.ndarray:
        return np.minimum(1, np.sqrt(_PLENTY / self.counts[self.senses[targets]]))

    def batches(self, windows: np.ndarray) -> list[np.ndarray]:
        """Windows of equal length, which need no padding."""
        lengths = np.diff(self.windows.seen[windows]).ravel() + 2
        batches = []
        for length in np.unique(lengths):
            equals, size = windows[lengths == length], _BATCH_PIECES // length
            batches += np.array_split(equals, -(-len(equals) // size))
        return batches

    def shuffled_batches(self) -> Iterator[np.ndarray]:
        """Endless epochs, in which a window's chance goes with what it teaches for its cost."""
        shares = self.weights(self.targets.values)
        shares /= np.bincount(self.targets.values)[self.targets.values]
        worth = np.bincount(self.targets.owners, shares, len(self.windows))
        chances = np.minimum(1, worth / (np.diff(self.windows.seen).ravel() + 2) / _DENSE)
        random = np.random.default_rng(0)
        phases = random.random(len(chances))
        for epoch in count():
            # Evenly spaced turns, so that a window is seen once before its like are seen twice.
            due = (phases + epoch * chances) % 1 < chances
            batches = self.batches(random.permutation(due.nonzero()[0]))
            yield from (batches[number] for number in random.permutation(len(batches)))
