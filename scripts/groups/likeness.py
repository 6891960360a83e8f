"""Features of two senses of one word, from which to tell whether they are one meaning."""

import zipfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from spacy_kernel_wsd.dictionaries.wordnet import FILE_NAMES
from spacy_kernel_wsd.inventory.table import Inventory

Pointers = dict[str, dict[int, list[int]]]
"""By WordNet's symbol for a relation, the synsets that each synset points to."""

INSTANCE = "@i"
_RELATIONS = {
    "hypernym": ("@", INSTANCE),
    "verb group": ("$",),
    "similar": ("&", "^"),
    "antonym": ("!",),
    "derivation": ("+", "\\", "<", "="),
    "topic": (";c",),
    "part or cause": ("#m", "#p", "#s", "%m", "%p", "%s", "*", ">"),
}


def read_pointers(path: Path, inventory: Inventory) -> Pointers:
    """An inventory keeps its relations without their kinds."""
    pointers: Pointers = defaultdict(lambda: defaultdict(list))
    rows = {id.replace("-s", "-a"): row for row, id in enumerate(inventory.synset_ids)}
    for name in FILE_NAMES.values():
        lines = zipfile.Path(path, f"wordnet/data.{name}").read_text("utf8").splitlines()
        for offset, _, kind, words, *fields in (x.split() for x in lines if x[0] != " "):
            row, at = rows[f"{offset}-{kind.replace('s', 'a')}"], 2 * int(words, 16)
            for start in range(at + 1, at + 1 + 4 * int(fields[at]), 4):
                symbol, target, target_kind = fields[start : start + 3]
                pointers[symbol][row].append(rows[f"{target}-{target_kind.replace('s', 'a')}"])
    return pointers


def sense_pairs(inventory: Inventory) -> np.ndarray:
    """Word after word, each two of its senses, in the order of scipy's condensed distances."""
    words = (inventory.polysemy > 1).nonzero()[0].tolist()
    return np.array(
        [pair for word in words for pair in combinations(inventory.sense_rows(word), 2)]
    )


def features(
    inventory: Inventory, pairs: np.ndarray, vectors: np.ndarray, pointers: Pointers
) -> dict[str, np.ndarray]:
    """Measures that grow with likeness. `vectors` has a row for each synset.

    None tells how common a sense is: the map lists a rare one mostly where it joins a common one,
    and a classifier would conclude that rare senses are all alike.
    """
    synsets = inventory.synsets[pairs]
    kinds = np.array(inventory.supersenses.items)[synsets]
    capitals = inventory.capitalised[pairs]
    found = {"supersense": kinds[:, 0] == kinds[:, 1], "case": capitals[:, 0] == capitals[:, 1]}

    links = {name: _links(inventory, pointers, symbols) for name, symbols in _RELATIONS.items()}
    for name, each in links.items():
        found[name] = np.asarray((each + each.T)[synsets[:, 0], synsets[:, 1]]).ravel() > 0
        found[f"shared {name}"] = _dots(normalize(each), synsets)
    above = itself = sparse.identity(len(vectors), format="csr")
    for _ in range(6):
        above = itself + 0.7 * links["hypernym"] @ above
    found["ancestors"] = _dots(normalize(above), synsets)

    synonyms = [dict.fromkeys(each.lower().splitlines(), 1) for each in inventory.synonyms]
    found["synonyms"] = _dots(DictVectorizer().fit_transform(synonyms), synsets)
    terms = TfidfVectorizer(stop_words="english").fit_transform(inventory.definitions)
    around = normalize(sum(links.values()), "l1")
    found["definitions"] = _dots(terms, synsets)
    found["definitions around"] = _dots(normalize(terms + around @ terms), synsets)

    # A word's vectors are all alike for holding the word, and those of the synsets above are not.
    known = vectors.any(1)
    own = normalize(vectors - vectors[known].mean(0)) * np.c_[known]
    upper = normalize((links["hypernym"] + links["similar"]).astype("f") @ own)
    near = normalize(around.astype("f") @ own)
    for name, rows in ("own", own), ("above", upper), ("around", near):
        found[f"vectors {name}"] = _dots(rows, synsets)
    crossed = [_dots(own, each, near) for each in (synsets, synsets[:, ::-1])]
    found["vectors across, least"], found["vectors across, most"] = np.sort(crossed, 0)
    return found


def _links(inventory: Inventory, pointers: Pointers, symbols: tuple[str, ...]) -> sparse.csr_matrix:
    links = {(a, b) for symbol in symbols for a, ends in pointers[symbol].items() for b in ends}
    shape = (len(inventory.hypernyms),) * 2
    return sparse.csr_matrix(
        (np.ones(len(links)), np.array(list(links), int).reshape(-1, 2).T), shape
    )


def _dots(rows: Any, pairs: np.ndarray, others: Any = None) -> np.ndarray:
    first, second = rows[pairs[:, 0]], (rows if others is None else others)[pairs[:, 1]]
    if isinstance(rows, np.ndarray):
        return np.einsum("ij,ij->i", first, second)
    return np.asarray(first.multiply(second).sum(1)).ravel()
