"""One of another model's components, which reads that model's kernels and resources."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import require
from ...inventory.table import Inventory
from ...kernels.base import Kernel
from ...parts import Part
from ..batch import Batch
from ..model import Model


@dataclass(frozen=True, eq=False)
class BorrowedComponent(Part):
    model: Model
    component: str

    @property
    def uses(self) -> set[str]:
        return set()

    def terms(self, batch: Batch) -> dict[str, np.ndarray]:
        other = Batch(batch.contexts, batch.inventory, self.model.kernels, self.model.resources)
        return self.model.components[self.component].terms(other)

    def check(self, inventory: Inventory, kernels: Mapping[str, Kernel]) -> None:
        require(self.model.inventory.name == inventory.name, "a lender with the same inventory")
        require(self.component in self.model.components, f"a lender with {self.component}")
