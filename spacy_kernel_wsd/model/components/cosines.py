"""The cosine of a context and a sense's synset, in any language."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import require
from ...inventory.table import Inventory
from ...kernels.base import FeatureKernel, Kernel
from ...parts import Part
from ...resources.synset_vectors import SynsetVectors
from ..batch import Batch


@dataclass(frozen=True, eq=False)
class Cosines(Part):
    kernels: dict[str, float]
    """Domain kernels over the space of `synsets`, and their weights."""
    synsets: SynsetVectors

    @property
    def uses(self) -> set[str]:
        return set(self.kernels)

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        targets, senses = batch.pairs
        rows = self.synsets.rows(batch.inventory, senses)
        terms = [x * np.asarray(batch.features(name)) for name, x in self.kernels.items()]
        return {"": self.synsets.vectors.dots(rows, sum(terms[1:], terms[0]), targets)}

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(self.kernels, "a kernel")
        require(all(isinstance(kernels[name], FeatureKernel) for name in self.kernels), "features")
