"""Take a component of a ready model, whose inventory must be the one being trained."""

from dataclasses import dataclass

from ...kernels.base import check_setting
from ...model.components.borrowed import BorrowedComponent
from ...model.opening import open_model
from ..examples import Examples


@dataclass(frozen=True)
class Borrower:
    component: str
    model: str = "en"
    weight: float = 1.0

    def fit(self, examples: Examples) -> BorrowedComponent:
        model = open_model(self.model)
        same = model.inventory.name == examples.inventory.name
        check_setting(same, f"inventory is that of {self.model}", examples.inventory.name)
        known = self.component in model.components
        check_setting(known, f"component is one of {list(model.components)}", self.component)
        return BorrowedComponent(model, self.component)
