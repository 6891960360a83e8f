"""What the component stores on a Doc, and the senses that those values stand for.

Values are plain data in `doc.user_data`, keyed by the character offset of their word. So they stay
in place through saving, merging and retokenising.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from spacy.tokens import Doc, Token

from ..contexts.analyser import head_start
from ..inventory.describing import describe_sense
from ..inventory.keys import key_word
from ..inventory.known import WORDNET, find_inventory
from ..inventory.sense import Sense
from ..languages.choice import bare_language

SENSE, SCORE, CANDIDATES = "sense", "sense_score", "sense_candidates"
PARTS = "sense_parts"
"""On the words of a multiword: its character ranges, counted from the word's own start."""
INVENTORY = "sense_inventory"
"""The name of the sense's inventory. It is stored on a Doc's first token, and wherever WORD is."""
WORD = "sense_word"
"""For a sense that is not WordNet 3.0's own: its lemma, part of speech, definition and any link."""
STORED = (SENSE, SCORE, CANDIDATES, PARTS, INVENTORY, WORD)
WITHHELD, GROUP = NOTES = "sense_withheld", "sense_group"
"""Only for the picture: the length of a word that got no sense, and why; a group's other keys."""


def user_data(doc: Doc) -> dict:
    """spaCy declares its keys as strings, though an extension's are tuples."""
    return doc.user_data


def word_start(token: Token) -> int:
    """Where the word that speaks for a token begins: in a merged token, its head word."""
    text = token.text
    return token.idx if text.isalpha() else token.idx + head_at(text, token.lang_)


@lru_cache(maxsize=1 << 16)
def head_at(text: str, lang: str) -> int:
    # A Doc that was read into a bare Vocab has no language.
    return head_start(text, bare_language(lang or "xx"))


def describe(key: str, name: str | None, word: Sequence | None) -> Sense | None:
    """A stored sense, from its own inventory where that is at hand, or else from what is stored."""
    if not word:
        wordnet: Any = find_inventory(WORDNET) if "%" in key else None
        row = None if wordnet is None else wordnet.rows_by_key.get(key)
        return None if row is None else wordnet.shared_sense(row)
    (lemma, pos, definition), link = word[:3], word[3] if len(word) > 3 else None
    inventory = find_inventory(name) if name else None
    if inventory and (row := inventory.sense_row(key, lemma, pos or "")) >= 0:
        return inventory.shared_sense(row)
    if link and (synset := (wordnet := find_inventory(WORDNET)).synset_row(link)) >= 0:
        linked = describe_sense(wordnet, key, lemma, pos, synset)
        return replace(linked, definition=definition, inventory=name or "")
    # Docs of format version 1 name no inventory, and have no links.
    if not name and key_word(key)[1] and key in (wordnet := find_inventory(WORDNET)):
        if definition in (None, wordnet[key].definition):
            return wordnet[key]
    return Sense(key, lemma, pos, definition, inventory=name or "")


def rival(sense: Sense, key: str) -> Sense:
    """Another candidate of the same token. Different words may have the same label."""
    inventory = find_inventory(sense.inventory)
    row = inventory.rows_by_key.get(key, -1) if inventory else -1
    if row < 0:
        return Sense(key, sense.lemma, sense.pos, None)
    if not inventory.is_wordnet:
        row = max(row, inventory.sense_row(key, sense.lemma, sense.pos or ""))
    return inventory.shared_sense(row)


def meaning(sense: Sense) -> str:
    """Its definition as people are shown it."""
    return "[modern] " * sense.added + (sense.definition or "")
