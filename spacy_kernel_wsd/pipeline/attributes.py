"""The attributes: registering them, and reading what the component stored.

Values are plain data in `doc.user_data`, keyed by the character offset of their word. So they stay
in place through saving, merging and retokenising.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress
from operator import not_
from typing import Any, NamedTuple

from spacy.tokens import Doc, Token

from ..contexts.analyser import head_start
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


class Expression(NamedTuple):
    """A tagged word or multiword."""

    parts: tuple[tuple[int, int], ...]
    sense: str
    score: float
    info: Sense
    candidates: list


def user_data(doc: Doc) -> dict:
    """spaCy declares its keys as strings, though an extension's are tuples."""
    return doc.user_data


def register() -> None:
    for name in STORED:
        getter = sense_inventory if name == INVENTORY else partial(_get, name)
        Token.set_extension(name, getter=getter, setter=partial(_set, name), force=True)
    Token.set_extension("sense_info", getter=sense_info, force=True)
    Token.set_extension("sense_tokens", getter=sense_tokens, force=True)
    Doc.set_extension("senses", getter=records, force=True)


def word_start(token: Token) -> int:
    """Where the word that speaks for a token begins: in a merged token, its head word."""
    text = token.text
    return token.idx if text.isalpha() else token.idx + _head_start(text, token.lang_)


def sense_inventory(token: Token) -> str | None:
    info = sense_info(token)
    return info.inventory if info else None


def sense_info(token: Token) -> Sense | None:
    stored, start = user_data(token.doc), word_start(token)
    if (key := stored.get(("._.", SENSE, start, None))) is None:
        return None
    word = stored.get(("._.", WORD, start, None))
    info = describe(key, word and stored.get(("._.", INVENTORY, start, None)), word)
    return info and info.copy()


def sense_tokens(token: Token) -> list[Token]:
    doc, start, parts = token.doc, word_start(token), _get(PARTS, token)
    if _get(SENSE, token) is None:
        return []
    ranges = ((max(start + a, 0), start + b) for a, b in parts or ())
    spans = (doc.char_span(a, b, alignment_mode="expand") or () for a, b in ranges)
    return list(dict.fromkeys(t for span in spans for t in span if not t.is_space)) or [token]


def expressions(doc: Doc) -> list[Expression]:
    """A Doc's tagged words and multiwords, in text order. Their `info` is not to be changed."""
    stored, strings, lang = user_data(doc).get, doc.vocab.strings, doc.lang_
    openings, lengths, orths, plain = _columns(doc, "IDX", "LENGTH", "ORTH", "IS_ALPHA")
    others = set(compress(orths, map(not_, plain)))
    heads = {orth: _head_start(strings[orth], lang) for orth in others}.get
    found: dict[tuple, Expression] = {}
    infos: dict[Any, Sense] = {}
    for opening, length, orth in zip(openings, lengths, orths, strict=True):
        if (key := stored(("._.", SENSE, start := opening + heads(orth, 0), None))) is None:
            continue
        ranges: tuple = ((start, opening + length),)
        if parts := stored(("._.", PARTS, start, None)):
            ranges = tuple([(max(start + a, 0), start + b) for a, b in parts])
            if ranges in found:
                continue
        word = stored(("._.", WORD, start, None))
        name = word and stored(("._.", INVENTORY, start, None))
        if (info := infos.get(identity := (key, name, *word) if word else key)) is None:
            info = infos[identity] = describe(key, name, word) or Sense(key, "", None, None)
        score = stored(("._.", SCORE, start, None)) or 0.0
        ranked = stored(("._.", CANDIDATES, start, None)) or []
        found[ranges] = Expression(ranges, key, score, info, ranked)
    return list(found.values())


def records(doc: Doc, text: str | None = None, offset: int = 0) -> list[dict[str, Any]]:
    """`doc._.senses`, and the records of `tag`, whose Doc may begin at `offset` in a document."""
    text, found = text_of(doc) if text is None else text, []
    for parts, key, score, info, candidates in expressions(doc):
        start, end = parts[0][0], parts[-1][1]
        record = {
            "start": start + offset,
            "end": end + offset,
            "text": text[start:end],
            "lemma": info.lemma,
            "pos": info.pos or "",
            "sense": key,
            "definition": info.definition,
            "synset_id": info.synset_id,
            "ili": info.ili,
            "supersense": info.supersense,
            "score": round(score * 1e6) / 1e6,
        }
        if len(parts) > 1:
            record["parts"] = [[first + offset, last + offset] for first, last in parts]
        if candidates:
            record["candidates"] = list(map(list, candidates))
        found.append(record)
    return found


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
        linked = wordnet.describe(key, lemma, pos, synset)
        return Sense(**vars(linked) | {"definition": definition, "inventory": name or ""})
    # Docs of format version 1 name no inventory, and have no links.
    if not name and key_word(key)[1] and key in (wordnet := find_inventory(WORDNET)):
        if definition in (None, wordnet[key].definition):
            return wordnet[key]
    return Sense(key, lemma, pos, definition, inventory=name or "")


def rival(sense: Sense, key: str) -> Sense:
    """Another candidate of the same token. Different words may have the same label."""
    inventory = find_inventory(sense.inventory)
    if not inventory or key not in inventory:
        return Sense(key, sense.lemma, sense.pos, None)
    row = inventory.sense_row(key, sense.lemma, sense.pos or "")
    return inventory.sense(row) if row >= 0 else inventory[key]


def meaning(sense: Sense) -> str:
    """Its definition as people are shown it."""
    return "[modern] " * sense.added + (sense.definition or "")


def _columns(doc: Doc, *names: Any) -> Any:
    return doc.to_array(list(names)).reshape(-1, len(names)).T.tolist()


def text_of(doc: Doc) -> str:
    """`Doc.text` makes a Token of every word."""
    (orths, spaces), strings = _columns(doc, "ORTH", "SPACY"), doc.vocab.strings
    return "".join([strings[orth] + " " * space for orth, space in zip(orths, spaces, strict=True)])


def _get(name: str, token: Token) -> Any:
    stored, key = user_data(token.doc), ("._.", name, word_start(token), None)
    return stored.setdefault(key, []) if name == CANDIDATES else stored.get(key)


def _set(name: str, token: Token, value: Any) -> None:
    user_data(token.doc)["._.", name, word_start(token), None] = value


@lru_cache(maxsize=1 << 16)
def _head_start(text: str, lang: str) -> int:
    # A Doc that was read into a bare Vocab has no language.
    return head_start(text, bare_language(lang or "xx"))
