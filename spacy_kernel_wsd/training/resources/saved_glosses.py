"""Gloss vectors that were worked out ahead of training."""

from dataclasses import dataclass

import numpy as np

from ...arrays import find
from ...contexts.analyser import Analyser
from ...inventory.table import Inventory


@dataclass(frozen=True)
class SavedGlosses:
    """Gloss vectors from scripts/encode_glosses.py. Only training reads the file."""

    path: str

    def __call__(self, corpus: object) -> "SavedGlosses":
        """It is its own maker, so a model stores the path and not the vectors."""
        return self

    def gloss_vectors(
        self, inventory: Inventory, synsets: np.ndarray, analyser: Analyser
    ) -> np.ndarray:
        """A synset that was not saved gets the average."""
        with np.load(self.path) as saved:
            vectors, rows = saved["vectors"].astype(np.float32), find(saved["synsets"], synsets)
        return np.vstack([vectors, vectors.mean(axis=0)])[rows]
