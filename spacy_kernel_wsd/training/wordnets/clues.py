"""What tells, before any context is read, whether a word is likely to be used in a sense."""

from functools import lru_cache

import numpy as np

from ...contexts.spellings import unaccented
from ...inventory.table import Inventory
from .english import usage

CLUES = "count", "sources", "synonyms", "cognate", "translation", "neighbours", "main", "words"
"""All are logarithms, of: the synset's count in English; how many sources list the sense, or its
count where one gives that; how many words the synset has; the synset's share of the uses of the
English words that are spelt like this one; how many of the word's senses one English word of the
synset has; the synset's neighbours; its largest share of the uses of any English word; and how
many words the lemma has."""

_ENGLISH = "count", "cognate", "translation", "neighbours"
_ALIKE = 0.55
_SOUNDS = str.maketrans("kzy", "csi", "h")


def english_rows(inventory: Inventory) -> np.ndarray:
    """Each sense's synset in the English inventory, or -1."""
    english = usage().inventory
    rows = [english.synset_row(link) if link else -1 for link in inventory.links]
    return np.array(rows)[inventory.synsets]


def gather_clues(inventory: Inventory, rows: np.ndarray) -> np.ndarray:
    """A row for each sense, given its `english_rows`. One with no link is as common as the
    mean of its word's others."""
    english = usage()
    values = np.tile([0.3, 1, 1, 0.05, 1, 3, 1, 1], (len(inventory), 1))
    count, sources, synonyms, cognate, translation, neighbours, main, length = values.T
    length[:] = np.array([each.count("_") + 1 for each in inventory.lemmas])[inventory.sense_words]
    linked = (rows >= 0).nonzero()[0]
    count[linked] = english.counts[rows[linked]]
    sources[:] = np.maximum(inventory.frequencies, 1)
    synonyms[:] = np.bincount(inventory.synsets)[inventory.synsets]
    neighbours[linked] = 1 + np.diff(english.neighbours.indptr)[rows[linked]]

    # Pairs of a sense and an English sense of its synset, grouped by their two words.
    owners, theirs = english.inventory.members.gather(rows[linked])
    senses, shares = linked[owners], english.shares[theirs]
    words = inventory.sense_words[senses] << 32 | english.inventory.sense_words[theirs]
    pairs, groups, sizes = np.unique(words, return_inverse=True, return_counts=True)
    own, other = inventory.lemmas.items, english.inventory.lemmas.items
    alike = [_are_alike(own[pair >> 32], other[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
    cognate += np.bincount(senses, shares * np.array(alike, bool)[groups], len(inventory))
    np.maximum.at(translation, senses, sizes[groups])
    main[linked] = 0.15
    np.maximum.at(main, senses, shares)
    clues, words = np.log(values), inventory.sense_words
    known = np.bincount(words, rows >= 0)[words]
    for clue in (clues[:, CLUES.index(name)] for name in _ENGLISH):
        means = np.bincount(words, clue * (rows >= 0))[words] / np.maximum(known, 1)
        np.copyto(clue, means, where=(rows < 0) & (known > 0))
    return clues


def _are_alike(first: str, second: str) -> bool:
    """By Dice's coefficient of their pairs of letters, as "conferencia" and "conference" are."""
    ours, theirs = _pairs(first), _pairs(second)
    return 2 * len(ours & theirs) > _ALIKE * (len(ours) + len(theirs))


@lru_cache(maxsize=20_000)
def _pairs(word: str) -> frozenset[str]:
    letters = "^" + unaccented(word).translate(_SOUNDS)
    return frozenset(letters[at : at + 2] for at in range(len(letters) - 1))
