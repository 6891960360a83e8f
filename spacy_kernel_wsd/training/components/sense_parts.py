"""What the shared component knows of a synset: its gloss, and its place in the hierarchy."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ...errors import ConfigError
from ...inventory.table import Inventory
from ...resources.domain_model import DomainModel
from ..examples import Examples
from ..resources.domains import weigh_documents
from ..resources.glosses import gloss_counts, links_matrix

_HYPERNYM_WEIGHTS = (0.7, 0.6, 0.5, 0.4, 0.3)


def gloss_vectors(examples: Examples, synsets: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """The glosses of some synsets as each named resource sees them, side by side."""
    inventory, analyser = examples.inventory, examples.analyser
    blocks = [np.empty((len(synsets), 0), np.float32)]
    for name in names:
        resource = examples.resources.get(name)
        if isinstance(resource, DomainModel):
            # The example sentences are training data, so they must not describe the sense too.
            counts = gloss_counts(inventory, analyser, with_examples=False).over(resource.terms)
            terms = resource.vectors[np.arange(len(resource.terms))]
            block = weigh_documents(counts[synsets], resource.idf) @ terms
        elif resource is not None and hasattr(resource, "gloss_vectors"):
            block = resource.gloss_vectors(inventory, synsets, analyser)
        else:
            raise ConfigError(f"`glosses` lists {name!r}, which is no domain model or encoder.")
        block = normalize(block)
        blocks.append(normalize(block - block.mean(axis=0)))
    return np.hstack(blocks, dtype=np.float32)


def hierarchy_parts(inventory: Inventory, synsets: np.ndarray) -> sparse.csr_array:
    """For some synsets, the weights of the learned vectors that they share with others."""
    up, across = links_matrix(inventory.hypernyms), links_matrix(inventory.related)
    level = sparse.eye_array(up.shape[0], dtype=np.float32, format="csr")[synsets]
    related = normalize(level @ across) * 0.5
    parts = level + related + normalize(related @ up) * 0.3
    for weight in _HYPERNYM_WEIGHTS:
        level = normalize(level @ up, "l1")
        parts += weight * level
    _, supersenses = np.unique(inventory.supersenses.items, return_inverse=True)
    kinds = sparse.eye_array(supersenses.max() + 1, dtype=np.float32, format="csr")
    return sparse.hstack([parts, kinds[supersenses[synsets]]], format="csr", dtype=np.float32)
