"""Extra training data from WordNet: the glosses of each sense's neighbours in the hierarchy."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from ...contexts.analyser import Analyser
from ...contexts.given import locate
from ...contexts.labelled import Instance
from ...contexts.targets import Contexts
from ...corpora.gloss_examples import synset_examples
from ...inventory.table import Inventory
from ..resources.glosses import links_matrix


@dataclass(frozen=True, eq=False)
class Hierarchy:
    wordnet: Inventory

    def neighbours(self, synset: int, count: int) -> list[int]:
        """The synset and its descendants, then each ancestor and its descendants, breadth first.

        Where an ancestor has more than are needed, those with the nearest offsets are taken.
        """
        found: list[int] = []
        ancestors, visited = deque([synset]), {synset}
        while ancestors and len(found) < count:
            ancestor = ancestors.popleft()
            below = breadth_first_order(self._children, ancestor, return_predecessors=False)
            new = np.setdiff1d(below[(self._offsets[below] >= 0) | (below == synset)], found)
            nearest = np.abs(self._offsets[new] - self._offsets[synset]).argsort(kind="stable")
            found += new[nearest[: count - len(found)]].tolist()
            parents = [row for row in self.wordnet.hypernyms[ancestor] if row not in visited]
            visited.update(parents)
            ancestors.extend(parents)
        return found

    @cached_property
    def _children(self) -> csr_array:
        children = links_matrix(self.wordnet.hypernyms).T.tocsr().astype(np.float64)
        children.indices = children.indices.astype(np.int32)
        children.indptr = children.indptr.astype(np.int32)
        return children

    @cached_property
    def _offsets(self) -> np.ndarray:
        """-1 for an added synset, which is no neighbour."""
        heads = (name.partition("-")[0] for name in self.wordnet.synset_ids)
        return np.array([int(head) if head.isdecimal() else -1 for head in heads])


def gloss_contexts(
    wordnet: Inventory, synsets: Sequence[int], analyser: Analyser
) -> tuple[Contexts, np.ndarray]:
    """A context for each synset, and whether its target stands in an example sentence.

    The text is the first example that has a word of the synset, or else that word alone; then
    comes the definition, as a sentence apart.
    """
    texts, instances, illustrated = [], [], []
    for synset in synsets:
        example = next(synset_examples(wordnet, synset, analyser.bases), None)
        word = wordnet.synonyms[synset].partition("\n")[0].replace("_", " ")
        texts.append(f"{example.text if example else word}\n\n{wordnet.definitions[synset]}")
        instances.append(example.instances if example else [Instance("", ((0, len(word)),))])
        illustrated.append(example is not None)
    tokens = analyser.read_texts(texts)
    words = wordnet.sense_words[[wordnet.members[synset][0] for synset in synsets]]
    return Contexts(tokens, words, *locate(tokens, instances)), np.array(illustrated)
