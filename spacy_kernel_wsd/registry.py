"""The registries that configs name with `@wsd_kernels`, `@wsd_learners` and `@wsd_resources`.

The built-in functions are entry points (see setup.cfg), so each is imported only when used.
"""

import catalogue
from spacy.util import registry as spacy_registry


def _create(name: str) -> catalogue.Registry:
    registry = catalogue.create("spacy", name, entry_points=True)
    setattr(spacy_registry, name, registry)
    return registry


kernels = _create("wsd_kernels")
learners = _create("wsd_learners")
resources = _create("wsd_resources")
models = _create("wsd_models")
"""The folders of the ready models."""
inventories = _create("wsd_inventories")
"""By id, functions that give the ready models' inventories."""
