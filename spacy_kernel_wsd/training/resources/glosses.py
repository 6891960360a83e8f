"""An inventory's definitions as bags of terms."""

from functools import lru_cache

import numpy as np
from scipy import sparse
from spacy.util import minibatch

from ...arrays import Ragged
from ...contexts.analyser import Analyser
from ...inventory.table import Inventory
from .term_counts import TermCounts, count_terms

_NEIGHBOUR_WEIGHT = 0.5
_FULL_NEIGHBOURS = 6


# Several learners of one model ask for the same counts, which take a while to make.
@lru_cache(maxsize=2)
def gloss_counts(inventory: Inventory, analyser: Analyser, with_examples: bool) -> TermCounts:
    """A document for each synset: its words and definition, and more faintly its neighbours'."""
    texts = (inventory.gloss(row, examples=with_examples) for row in range(len(inventory.ilis)))
    counts = count_terms(map(analyser.read_texts, minibatch(texts, 5000)), None)
    return counts._replace(matrix=counts.matrix + neighbourhood(inventory) @ counts.matrix)


def neighbourhood(inventory: Inventory) -> sparse.csr_array:
    """The weight of each synset's neighbours. Where there are many, each counts less."""
    size = len(inventory.hypernyms)
    up, across = links_matrix(inventory.hypernyms), links_matrix(inventory.related)
    total = sparse.csr_array((size, size), dtype=np.float32)
    for links in (up, up.T.tocsr(), across):
        crowding = np.maximum(np.diff(links.indptr) / _FULL_NEIGHBOURS, 1)
        total += sparse.diags_array((_NEIGHBOUR_WEIGHT / crowding).astype("f")) @ links
    return total


def links_matrix(links: Ragged) -> sparse.csr_array:
    entries = np.ones(len(links.values), np.float32), (links.owners, links.values)
    return sparse.csr_array(entries, shape=(len(links), len(links)))
