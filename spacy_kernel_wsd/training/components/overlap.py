"""Give each synset a signature: the most telling words of its own and its neighbours' glosses."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ragged, starts_of
from ...kernels.base import check_setting, resource
from ...model.components.overlap import Overlap
from ...resources.domain_model import DomainModel
from ..examples import Examples
from ..resources.domains import weigh_documents
from ..resources.glosses import gloss_counts

_STRENGTH_STEP = 8


@dataclass(frozen=True)
class GlossOverlap:
    domain: str = "domain"
    window: int = 100
    decay: float = 0.988
    size: int = 50
    """How many words a signature keeps."""
    weight: float = 10.0

    def __post_init__(self) -> None:
        check_setting(self.window > 0 and self.size > 0, "window and size are above 0", self)

    def fit(self, examples: Examples) -> Overlap:
        if self not in examples.memo:
            examples.memo[self] = self._build(examples)
        return examples.memo[self]

    def _build(self, examples: Examples) -> Overlap:
        inventory, model = (
            examples.inventory,
            resource(examples.resources, self.domain, DomainModel),
        )
        counts = gloss_counts(inventory, examples.analyser, with_examples=True).over(model.terms)
        matrix = weigh_documents(counts, model.idf)
        owners = Ragged(matrix.indptr, matrix.indices).owners
        order = np.lexsort((-matrix.data, owners))
        needed = np.isin(owners, inventory.synsets[inventory.ambiguous])
        # Coarse steps compress well.
        strengths = np.minimum(np.round(matrix.data * 255 / _STRENGTH_STEP) * _STRENGTH_STEP, 255)
        kept = order[np.arange(len(order)) - matrix.indptr[owners] < self.size]
        kept = kept[needed[kept] & (strengths[kept] > 0)]
        starts = starts_of(np.bincount(owners[kept], minlength=matrix.shape[0]))
        terms = matrix.indices[kept].astype(np.min_scalar_type(len(model.terms)))
        fading = self.decay ** np.arange(self.window + 1, dtype=np.float32)
        fading[0] = 0
        return Overlap(self.domain, fading, Ragged(starts, terms), strengths[kept].astype(np.uint8))
