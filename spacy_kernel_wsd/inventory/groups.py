"""Coarse groups: the senses of a word that a learner's dictionary would list as one meaning.

WordNet's are in a shipped file, which is read on first use. A linked inventory's follow from them.
"""

import gzip
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .known import WORDNET, find_inventory

FILE = Path(__file__).parents[1] / "shipped/groups/wordnet.txt.gz"
"""A line for each group of several senses, with their keys."""


class _Meaning(NamedTuple):
    synset: int
    hypernyms: list[int]
    groups: dict[str, str]
    """For each English word of the synset, the group in which that word has it."""


def group_heads(inventory: Any, senses: np.ndarray) -> np.ndarray:
    """For some rows of an inventory, those of their groups' first senses."""
    heads = inventory.heads_found
    for word in set(inventory.sense_words[senses[heads[senses] < 0]].tolist()):
        rows = inventory.sense_rows(word)
        if inventory.is_wordnet:
            labels: list = [_label(inventory.keys[row]) for row in rows]
        else:
            labels = _linked_labels(inventory, word)
        heads[rows.start : rows.stop] = [rows[labels.index(label)] for label in labels]
    return heads[senses]


@cache
def _labels() -> dict[str, str]:
    groups = map(str.split, gzip.decompress(FILE.read_bytes()).decode().splitlines())
    return {key: group[0] for group in groups for key in group[1:]}


def _label(key: str) -> str:
    return _labels().get(key, key)


def _linked_labels(inventory: Any, word: int) -> list[int]:
    """A sense joins the first group with a sense that it goes with, and none that it does not."""
    lemma = inventory.lemmas[word] if inventory.lang == "en" else ""
    links = [inventory.links[inventory.synsets[row]] for row in inventory.sense_rows(word)]
    groups: dict[int, list[_Meaning]] = {}
    labels = list(range(len(links)))
    for place, link in enumerate(links):
        if meaning := link and _meaning(link):
            for label, members in groups.items():
                verdicts = [_verdict(meaning, member, lemma) for member in members]
                if any(verdicts) and False not in verdicts:
                    labels[place] = label
                    break
            groups.setdefault(labels[place], []).append(meaning)
    return labels


def _meaning(link: str) -> _Meaning | None:
    wordnet = find_inventory(WORDNET)
    if (synset := wordnet.synset_row(link)) < 0:
        return None
    rows = wordnet.members[synset].tolist()
    groups = {wordnet.lemmas[wordnet.sense_words[row]]: _label(wordnet.keys[row]) for row in rows}
    return _Meaning(synset, wordnet.hypernyms[synset].tolist(), groups)


def _verdict(one: _Meaning, other: _Meaning, lemma: str) -> bool | None:
    """Whether two synsets are one meaning, as the word itself has it in WordNet, or else as most
    English words that have both do. Without any, a synset goes with its hypernym."""
    if shared := one.groups.keys() & other.groups.keys():
        votes = [one.groups[word] == other.groups[word] for word in shared & {lemma} or shared]
        return 2 * sum(votes) > len(votes)
    return one.synset in other.hypernyms or other.synset in one.hypernyms or None
