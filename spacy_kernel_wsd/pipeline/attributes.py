"""The attributes of tokens and Docs."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Token

from ..inventory.sense import Sense
from .reading import records
from .stored import (
    CANDIDATES,
    INVENTORY,
    PARTS,
    SENSE,
    STORED,
    WORD,
    describe,
    user_data,
    word_start,
)


def register() -> None:
    for name in STORED:
        getter = sense_inventory if name == INVENTORY else partial(_get, name)
        Token.set_extension(name, getter=getter, setter=partial(_set, name), force=True)
    Token.set_extension("sense_info", getter=sense_info, force=True)
    Token.set_extension("sense_tokens", getter=sense_tokens, force=True)
    Doc.set_extension("senses", getter=records, force=True)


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


def _get(name: str, token: Token) -> Any:
    stored, key = user_data(token.doc), ("._.", name, word_start(token), None)
    return stored.setdefault(key, []) if name == CANDIDATES else stored.get(key)


def _set(name: str, token: Token, value: Any) -> None:
    user_data(token.doc)["._.", name, word_start(token), None] = value
