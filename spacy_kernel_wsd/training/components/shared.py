"""Train the shared component with a softmax over each word's senses."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array
from tqdm import tqdm

from ...model.components.shared import Shared
from ..examples import Examples
from ..matrices import chunks_of
from .definition_side import learn_side
from .network import Inputs, Network, Settings
from .sense_parts import gloss_vectors, hierarchy_parts

_BATCH_SIZE = 512
_WARM_UP = 50


@dataclass(frozen=True, kw_only=True)
class SharedLearner(Settings):
    kernels: dict[str, float] | None = None
    """The kernels whose features describe the context, and their scales. By default all."""
    glosses: list[str] = field(default_factory=list)
    """The resources whose vectors of the glosses describe the senses."""
    epochs: int = 5
    max_per_sense: int = 100
    """Of a sense with n examples, an epoch draws at most √(n · this)."""
    balance: float = 0.5
    """How much of the log frequency is supplied in training, so that it need not be learned."""
    min_count: int = 20
    """Rarer sparse features get no vector."""
    definition_side: str | None = None
    """A domain model, over whose terms to learn the vectors of definitions from any dictionary."""
    weight: float = 1.0

    def fit(self, examples: Examples) -> Shared:
        inventory = examples.inventory
        synsets, glosses, parts = self._describe_synsets(examples)
        rows = np.full(len(inventory.hypernyms), -1, np.int32)
        rows[synsets] = np.arange(len(synsets))
        sense_rows = rows[inventory.synsets]
        # A word with one sense teaches only by contrast with other words.
        useful = inventory.polysemy[examples.contexts.words] > (0 if self.contrast else 1)
        examples = examples.take(useful & (sense_rows[examples.first_labels] >= 0))

        inputs = Inputs(examples, examples.usable(self.kernels), self.min_count)
        network = Network(self, inputs, glosses, parts)
        counts = np.bincount(examples.first_labels[examples.natural], minlength=len(inventory))
        drawn = np.minimum(counts, np.sqrt(counts * self.max_per_sense))
        offsets = (self.balance * np.log1p(drawn)).astype(np.float32)
        chances = (drawn / np.maximum(counts, 1))[examples.first_labels]
        batches = self._schedule(np.where(examples.natural, chances, 1))
        for step, batch in enumerate(tqdm(batches, "Shared component", disable=None, leave=False)):
            chosen = examples.take(batch)
            targets, senses = chosen.pairs
            prior = offsets[senses] * chosen.natural[targets]
            pace = min(1, (step + 1) / _WARM_UP) * (1 - step / len(batches))
            network.learn(batch, targets, sense_rows[senses], chosen.truth, prior, pace)

        # An only sense needs a vector too, if it is common, so that a misfit can be noticed.
        kept = inventory.ambiguous | (sense_rows >= 0) & (counts > 1)
        needed, positions = np.unique(sense_rows[kept], return_inverse=True)
        stored = np.full(len(inventory), -1, np.int32)
        stored[kept] = positions
        shared = network.finish(stored, needed)
        if self.definition_side is None:
            return shared
        return replace(shared, definitions=learn_side(shared, examples, self.definition_side))

    def _describe_synsets(self, examples: Examples) -> tuple[np.ndarray, np.ndarray, csr_array]:
        key, inventory = ("synsets", bool(self.contrast), *self.glosses), examples.inventory
        if key not in examples.memo:
            synsets = np.unique(inventory.synsets[inventory.ambiguous])
            if self.contrast:
                synsets = np.union1d(synsets, inventory.synsets[examples.labels.values])
            glosses = gloss_vectors(examples, synsets, self.glosses)
            examples.memo[key] = synsets, glosses, hierarchy_parts(inventory, synsets)
        return examples.memo[key]

    def _schedule(self, chances: np.ndarray) -> list[np.ndarray]:
        """The batches of all the epochs, each of which draws each example with its chance."""
        random, batches = np.random.default_rng(0), []
        for _ in range(self.epochs):
            drawn = (random.random(len(chances)) < chances).nonzero()[0]
            batches += chunks_of(random.permutation(drawn), _BATCH_SIZE) if len(drawn) else []
        return batches
