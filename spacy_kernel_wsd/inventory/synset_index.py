"""Finding a synset by any of the names that people and files give it."""

import re
from typing import Any

from .keys import canonical_key, canonical_synset_id
from .known import WORDNET, find_inventory
from .pos import open_class

_NLTK_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")


def rows_by_id(inventory: Any) -> dict[str | None, int]:
    ilis = [f"i{ili}" if ili else "" for ili in inventory.ilis.tolist()]
    columns = inventory.synset_ids, inventory.links, ilis
    ids = ((row, id) for column in columns for row, id in enumerate(column))
    return {id[:-1] + "a" if id.endswith("-s") else id: row for row, id in ids if id}


def find_synset(inventory: Any, id: str) -> int:
    rows = inventory.synsets_by_id
    if inventory.is_wordnet and id in rows:
        return rows[id]
    if (canonical := canonical_synset_id(id)) in rows:
        return rows[canonical]
    if (row := inventory.rows_by_key.get(canonical_key(id))) is not None:
        return int(inventory.synsets[row])
    if id in rows:
        return rows[id]
    if inventory.is_wordnet:
        return _named_synset(inventory, id)
    # The ids of WordNet that this inventory does not hold itinventory.
    wordnet = inventory.is_linked and find_inventory(WORDNET)
    if not wordnet or (row := wordnet.synset_row(id)) < 0:
        return -1
    return rows.get(canonical_synset_id(wordnet.synset_ids[row]), -1)


def _named_synset(inventory: Any, name: str) -> int:
    """By NLTK's name for it, as in "dog.n.01"."""
    if not (parts := _NLTK_NAME.fullmatch(name.strip().lower())):
        return -1
    words, place = inventory.words(parts[1], open_class(parts[2])), int(parts[3]) - 1
    rows = [row for word in words for row in inventory.sense_rows(word) if not inventory.added[row]]
    synsets = inventory.synsets[rows].tolist()
    fitting = [each for each in synsets if inventory.synset_ids[each][-1] == parts[2]]
    found = set(synsets[place : place + 1]) & set(fitting)
    # Releases of NLTK number a satellite among all adjectives, or among satellites.
    found |= set(fitting[place : place + 1] if parts[2] == "s" else ())
    return found.pop() if len(found) == 1 else -1
