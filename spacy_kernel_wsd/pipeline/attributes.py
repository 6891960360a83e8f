"""The token attributes: registering them, and reading what the component stored.

Values are plain data in `doc.user_data`, keyed by character offset. So they stay on their tokens
through saving, merging and retokenising, and a Doc needs nothing but WordNet to describe them.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..inventory.keys import key_word
from ..inventory.sense import Sense
from ..inventory.table import Entry, Inventory, Synset
from ..model.opening import open_model

SENSE, SCORE, CANDIDATES = "sense", "sense_score", "sense_candidates"
PARTS = "sense_parts"
"""On the tokens of a multiword: its character ranges, counted from the token's own start."""
WORD = "sense_word"
"""For an inventory other than WordNet 3.0: the sense's lemma, part of speech and definition."""
STORED = (SENSE, SCORE, CANDIDATES, PARTS, WORD)


class Expression(NamedTuple):
    """A tagged word or multiword."""

    parts: tuple[tuple[int, int], ...]
    sense: str
    score: float
    lemma: str
    pos: str
    definition: str | None
    candidates: list


def user_data(doc: Doc) -> dict:
    """spaCy declares its keys as strings, though an extension's are tuples."""
    return doc.user_data


def register() -> None:
    for name in STORED:
        Token.set_extension(name, default=[] if name == CANDIDATES else None, force=True)
    Token.set_extension("sense_info", getter=sense_info, force=True)
    Token.set_extension("sense_tokens", getter=sense_tokens, force=True)


def sense_info(token: Token) -> Sense | None:
    stored, start = user_data(token.doc), token.idx
    key = stored.get(("._.", SENSE, start, None))
    return None if key is None else _describe(key, stored.get(("._.", WORD, start, None)))


def sense_tokens(token: Token) -> list[Token]:
    doc, start = token.doc, token.idx
    if user_data(doc).get(("._.", SENSE, start, None)) is None:
        return []
    parts = user_data(doc).get(("._.", PARTS, start, None))
    if not parts:
        return [token]
    ranges = ((max(start + a, 0), start + b) for a, b in parts)
    spans = (doc.char_span(a, b, alignment_mode="expand") or () for a, b in ranges)
    return list(dict.fromkeys(each for span in spans for each in span if not each.is_space))


def expressions(doc: Doc) -> list[Expression]:
    """A Doc's tagged words and multiwords, in text order."""
    # One pass over what is stored is cheaper than a look-up for each token and attribute.
    columns: dict[str, dict] = {name: {} for name in STORED}
    for key, value in user_data(doc).items():
        if type(key) is tuple and len(key) == 4 and key[3] is None and key[1] in columns:
            columns[key[1]][key[2]] = value
    senses, scores, candidates, multiwords, words = columns.values()
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).T.astype(int).tolist()
    found = []
    for start, length in zip(starts, lengths, strict=True):
        sense = senses.get(start)
        if sense is None:
            continue
        ranges: tuple = ((start, start + length),)
        if start in multiwords and (parts := multiwords[start]):
            if parts[0][0] < 0:
                continue
            ranges = tuple([(start + a, start + b) for a, b in parts])
        lemma, pos, definition = _summary(sense, tuple(words.get(start) or ()) if words else ())
        score, ranked = scores.get(start) or 0.0, candidates.get(start) or []
        found.append(Expression(ranges, sense, score, lemma, pos, definition, ranked))
    return found


@lru_cache(maxsize=1 << 16)
def _summary(key: str, word: tuple) -> tuple[str, str, str | None]:
    sense = _describe(key, word)
    return (sense.lemma, sense.pos or "", sense.definition) if sense else ("", "", None)


def _describe(key: str, word: Sequence | None) -> Sense | None:
    if key_word(key)[1]:
        wordnet = open_model("en").inventory
        if key in wordnet and (not word or word[2] in (None, wordnet[key].definition)):
            return wordnet[key]
    return _lone_sense(key, *word) if word else None


@lru_cache(maxsize=4096)
def _lone_sense(key: str, lemma: str, pos: str | None, definition: str | None) -> Sense:
    return Inventory.build("", [Entry(lemma, pos or "", key, 0)], [Synset(definition or "")])[key]
