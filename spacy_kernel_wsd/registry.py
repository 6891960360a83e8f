"""The registries that configs name with `@wsd_kernels`, `@wsd_learners` and `@wsd_resources`.

The built-in functions are entry points (see setup.cfg), so each is imported only when used.
"""

from spacy.util import registry

for _name in ("wsd_kernels", "wsd_learners", "wsd_resources"):
    registry.create(_name, entry_points=True)

kernels = registry.wsd_kernels  # type: ignore[attr-defined]
learners = registry.wsd_learners  # type: ignore[attr-defined]
resources = registry.wsd_resources  # type: ignore[attr-defined]
