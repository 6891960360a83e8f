"""A kernel over the dependency parse."""

from dataclasses import dataclass

import numpy as np

from ..contexts.features import Sparse, mix
from ..contexts.targets import Contexts
from .base import FeatureKernel, Resources

_REACH = 12
_UP, _DOWN = np.uint64(1), np.uint64(2)


@dataclass(frozen=True)
class Parse(FeatureKernel):
    """How many one-arc fragments of the tree two targets share, with and without the far lemma."""

    needs = "parse"

    def features(self, contexts: Contexts, resources: Resources) -> Sparse:
        tokens, target = contexts.tokens, contexts.head[:, None]
        near = np.delete(contexts.window(_REACH), _REACH, axis=1)
        is_child = (near >= 0) & (tokens.heads[near] == target)
        arcs = np.hstack([mix(tokens.deps[target], _UP), mix(tokens.deps[near], _DOWN)])
        far_lemmas = tokens.lemmas[np.hstack([tokens.heads[target], near])]
        present = np.hstack([np.ones_like(target, bool), is_child]) & (tokens.deps[target] > 0)
        return Sparse.of(np.hstack([arcs, mix(arcs, far_lemmas)]), np.tile(present, 2))
