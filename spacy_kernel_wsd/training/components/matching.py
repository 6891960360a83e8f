"""Score senses by a two-sided encoder. It was trained beforehand, so no example is needed."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...contexts.features import Vectors
from ...kernels.base import check_setting, resource
from ...kernels.contextual import Contextual
from ...model.components.matching import Matching, read_definitions
from ...resources.synset_vectors import SynsetVectors
from ...resources.two_sided import TwoSided
from ..examples import Examples
from ..experts.expansions import are_expansions

_SAMPLE = 100


@dataclass(frozen=True)
class Matcher:
    kernel: str = "contextual"
    senses: str | None = None
    """The `senses.npz` of the encoder's export. Without it, definitions are read when needed."""
    offsets: float = 1.0
    """How much of what the encoder learnt from a synset's examples joins its definition."""
    contrast: float = 0.3
    """How much of the mean of the inventory's unread definitions is taken from each context."""
    expansions: bool = False
    """Whether an abbreviation that is only spelt out is read with the words around it."""
    levels: int = 127
    weight: float = 30.0

    def fit(self, examples: Examples) -> Matching:
        inventory, kernel = examples.inventory, examples.kernels.get(self.kernel)
        check_setting(isinstance(kernel, Contextual), "kernel is a contextual one", self.kernel)
        assert isinstance(kernel, Contextual)
        encoder = resource(examples.resources, kernel.encoder, TwoSided)
        if self.senses is None:
            nothing = Vectors.of(np.zeros((0, len(encoder.mean)), np.float32), self.levels)
            unread = np.full(len(inventory), -1, np.int32)
            firsts = inventory.word_starts[:-1]
            wide = are_expansions(examples)[firsts] if self.expansions else None
            return Matching(self.kernel, unread, nothing, self._centre(encoder, examples), wide)
        with np.load(self.senses) as saved:
            rows = dict(zip(saved["keys"], saved["rows"], strict=True))
            vectors = saved["definitions"] + np.float32(self.offsets) * saved["offsets"]
        missing = next((key for key in inventory if key not in rows), None)
        check_setting(missing is None, f"The senses are those of {self.senses}", missing)
        places = np.array([rows[key] for key in inventory], np.int32)
        return Matching(self.kernel, places, Vectors.of(vectors, self.levels))

    def _centre(self, encoder: TwoSided, examples: Examples) -> np.ndarray | None:
        """From a sample of the ambiguous words. That of a few words says little, and is shrunk."""
        if not self.contrast:
            return None
        if self not in examples.memo:
            words = (examples.inventory.polysemy > 1).nonzero()[0]
            sample = words[:: len(words) // _SAMPLE + 1]
            read = (read_definitions(encoder, examples.inventory, word) for word in sample)
            total = sum((each.mean(axis=0) for each in read), np.zeros_like(encoder.mean))
            examples.memo[self] = total * np.float32(self.contrast / (len(sample) + 10))
        return examples.memo[self]


@dataclass(frozen=True)
class LinkedMatcher(Matcher):
    """A word whose senses are all linked gets what the encoder learnt for their synsets."""

    synsets: SynsetVectors = field(kw_only=True)
    contrast: float = 0.0

    def fit(self, examples: Examples) -> Matching:
        rows = self.synsets.rows(examples.inventory)
        rows[~examples.inventory.throughout(rows >= 0)] = -1
        return replace(super().fit(examples), rows=rows, vectors=self.synsets)
