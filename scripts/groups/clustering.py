"""From the evidence on each two senses of a word to its groups."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier

from scripts.groups.oxford import Oxford
from spacy_kernel_wsd.inventory.table import Inventory

THRESHOLD = 0.66
"""The mean chance of being one meaning, over the pairs between two groups, at which they join."""
_MAP_WEIGHT, _CROWD_WEIGHT = 0.5, 1.0
_NEVER = 1e6


def distances(
    inventory: Inventory,
    pairs: np.ndarray,
    features: Mapping[str, np.ndarray],
    oxford: Oxford,
    families: np.ndarray,
) -> np.ndarray:
    """Each pair's chance of being two meanings. Homonyms, antonyms and senses of different
    `families` are out of all reach."""
    keys, words = inventory.keys.items, inventory.sense_words[pairs[:, 0]]
    named = [(keys[a], keys[b]) for a, b in pairs.tolist()]
    same = np.array([oxford.same_sense(*pair) for pair in named], float)
    known = ~np.isnan(same)
    columns = np.column_stack([*features.values(), inventory.word_pos[words]])
    classifier = HistGradientBoostingClassifier(
        learning_rate=0.06,
        max_iter=120,
        max_depth=4,
        min_samples_leaf=60,
        early_stopping=False,
        monotonic_cst=[1] * len(features) + [0],
        random_state=0,
    )
    # Pairs grow with the square of the senses, and a few verbs would be all that is learnt.
    classifier.fit(columns[known], same[known], 8 / inventory.polysemy[words[known]])
    odds = classifier.decision_function(columns) + _MAP_WEIGHT * np.nan_to_num(2 * same - 1)
    odds += _CROWD_WEIGHT * np.array([oxford.agreement(*pair) for pair in named])
    apart = np.not_equal(*families[pairs].T) | np.array([oxford.homonyms(*pair) for pair in named])
    return np.where(apart | (features["antonym"] > 0), _NEVER, expit(-odds))


def cluster(
    inventory: Inventory, distances: np.ndarray, threshold: float = THRESHOLD
) -> Iterator[list[str]]:
    """The groups of several senses, by average linkage. The order is that of `sense_pairs`."""
    end, limit = 0, 1 - threshold
    for word in (inventory.polysemy > 1).nonzero()[0].tolist():
        rows = np.arange(*inventory.word_starts[word : word + 2])
        start, end = end, end + len(rows) * (len(rows) - 1) // 2
        if distances[start:end].min() <= limit:
            labels = fcluster(linkage(distances[start:end], "average"), limit, "distance")
            for label in dict.fromkeys(labels):
                if len(group := rows[labels == label]) > 1:
                    yield [inventory.keys[row] for row in group]
