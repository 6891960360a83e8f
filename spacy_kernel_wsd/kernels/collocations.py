"""Kernels over the words at particular places around the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..contexts.features import Sparse, compile_templates, conjoin
from ..contexts.places import ANCHORS, compile_places
from ..contexts.targets import Contexts
from ..contexts.tokens import LAYERS
from ..resources.domain_model import DomainModel
from .base import FeatureKernel, Resources, check_setting, resource

_PLACE = rf"0|[+-](?:[1-9]|{'|'.join(ANCHORS)})"
_ATOM = re.compile(rf"(?:{'|'.join(LAYERS)}):(?:{_PLACE})")


@dataclass(frozen=True)
class Collocations(FeatureKernel):
    """How many templates, such as "lemmas:-1 tags:+1" or "lemmas:+noun", match in both contexts."""

    templates: Sequence[str]

    def __post_init__(self) -> None:
        check_setting(bool(self.templates), "templates lists at least one", self.templates)
        for template in self.templates:
            valid = all(map(_ATOM.fullmatch, template.split() or [""]))
            check_setting(valid, 'A template is like "lemmas:-1 forms:0 tags:+noun"', template)

    @property
    def needs(self) -> str:
        return "tags" if all(re.search("tags|[+-][a-z]", each) for each in self.templates) else ""

    def features(self, contexts: Contexts, resources: Resources) -> Sparse:
        return Sparse.of(self._keys(contexts))

    def unit_features(self, contexts: Contexts, resources: Resources) -> Sparse:
        # Each template gives one feature of its own.
        return Sparse.of(self._keys(contexts), len(self.templates) ** -0.5)

    def _keys(self, contexts: Contexts) -> np.ndarray:
        places, templates = self._compiled
        return conjoin(contexts.tokens.symbols, contexts.at(places), templates)

    @cached_property
    def _compiled(self) -> tuple[np.ndarray, np.ndarray]:
        places = sorted({atom.split(":")[1] for atom in " ".join(self.templates).split()})
        atoms = [f"{layer}:{place}" for place in places for layer in LAYERS]
        return compile_places(*places), compile_templates(self.templates, atoms)[1]


@dataclass(frozen=True)
class Neighbours(FeatureKernel):
    """The summed domain proximity of the words at the same places, such as "-1" or "+noun"."""

    places: Sequence[str]
    dimensions: int | None = None
    """Use only the first so many domains."""
    domain: str = "domain"

    def __post_init__(self) -> None:
        valid = bool(self.places) and all(re.fullmatch(_PLACE, place) for place in self.places)
        check_setting(valid, 'places is like ["-1", "+noun"]', self.places)

    def features(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        model = resource(resources, self.domain, DomainModel)
        rows = model.rows(contexts.tokens)[contexts.at(compile_places(*self.places))]
        return model.vectors.joined(rows, self.dimensions)
