"""An inventory's rows as the plain values that users and Docs get."""

from typing import Any

import numpy as np

from .entries import citation_form
from .known import WORDNET, find_inventory
from .pos import PARTS_OF_SPEECH, open_class
from .sense import Sense


def describe_sense(
    inventory: Any, key: str, lemma: str, pos: str, synset: int, added: bool = False
) -> Sense:
    """A word's sense in a synset. WordNet fills in what a linked dictionary does not say."""
    other, at, link = inventory, synset, inventory.links[synset]
    said = _said(inventory, synset)
    if link and (wordnet := find_inventory(WORDNET)) and (row := wordnet.synset_row(link)) >= 0:
        other, at = wordnet, row
        said = [mine or theirs for mine, theirs in zip(said, _said(other, at), strict=True)]
    definition, examples, synonyms, supersense, ili = said
    synset_id = other.synset_ids[at]
    spellings = synonyms.splitlines() if synonyms != lemma else ()
    # Quicker than a frozen class's __init__.
    sense = object.__new__(Sense)
    vars(sense).update(
        key=key,
        lemma=lemma,
        pos=pos or open_class(link[-1:]) or None,
        definition=definition or None,
        examples=examples.splitlines(),
        synonyms=[word for word in spellings if citation_form(word) != lemma],
        supersense=supersense or None,
        synset_id=synset_id or None,
        ili=f"i{ili}" if ili else None,
        linked=other.is_wordnet and synset_id[:1].isdigit(),
        inventory=inventory.name,
        added=added,
    )
    return sense


def _said(inventory: Any, row: int) -> list:
    texts = (
        inventory.definitions[row],
        inventory.examples[row],
        inventory.synonyms[row],
        inventory.supersenses[row],
    )
    return [*texts, inventory.ilis.item(row)]


def outlines(inventory: Any, rows: np.ndarray) -> dict[int, tuple]:
    """What a Doc keeps of each sense: its lemma, part of speech, definition and any link."""
    words, synsets = inventory.sense_words[rows], inventory.synsets[rows]
    found: dict[int, tuple] = {}
    links, definitions = inventory.links.take(synsets), inventory.definitions.take(synsets)
    wordnet = any(links) and find_inventory(WORDNET)
    columns = rows.tolist(), inventory.lemmas.take(words), inventory.word_pos[words].tolist()
    for row, lemma, pos, link, text in zip(*columns, links, definitions, strict=True):
        # To describe each in full would be a third of another language's time on new text.
        if link[:1].isdigit() and PARTS_OF_SPEECH[pos] and wordnet:
            text = text or wordnet.definitions[wordnet.synset_row(link)]
            found[row] = lemma, PARTS_OF_SPEECH[pos], text, link
        elif not (link or inventory.is_wordnet):
            found[row] = lemma, PARTS_OF_SPEECH[pos] or None, text or None
        else:
            sense = inventory.shared_sense(row)
            found[row] = lemma, sense.pos, sense.definition, *[sense.synset_id] * sense.linked
    return found
