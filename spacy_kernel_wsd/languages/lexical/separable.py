"""Verbs whose particle ends the clause, as in German "ruft ihn an" and Dutch "belt hem op"."""

import numpy as np
from spacy.strings import get_string_id  # type: ignore[attr-defined]

from ...contexts.spellings import NUMBER, SYMBOL, TITLE
from ...contexts.tokens import Readings, Tokens
from .marks import AUXILIARY, CONJUNCTION, DETERMINER, PARTICLE, PREPOSITION, STRANDER, word_class

MAX_GAP = 25
_PARSED = np.array([get_string_id(label) for label in ("svp", "compound:prt")], np.uint64)
_CLAUSE_MARKS = ",", ";", ":", "--"
_POSSESSIVES = "zijn", "sein"


def detached(particle: str) -> str:
    """Its spelling with a stress mark, so that the preposition is never taken for it."""
    return f"ˈ{particle}"


def particles(tokens: Tokens) -> np.ndarray:
    """The positions of those that a parser has found, or that have no noun left to govern."""
    marks = tokens.records["marks"]
    at = (marks & PARTICLE).nonzero()[0]
    after = np.minimum(at + 1, len(tokens) - 1)
    is_last = (after == at) | (tokens.sentences[after] != tokens.sentences[at])
    is_last |= (tokens.shapes[after] > SYMBOL) | _is_among(tokens, after, _CLAUSE_MARKS)
    is_last |= (marks[after] & CONJUNCTION > 0) | (word_class(marks[after]) == PREPOSITION)
    # In "auf und ab", neither is one.
    is_pair = (np.diff(at) == 2) & (marks[after[:-1]] & CONJUNCTION > 0)
    is_last[:-1] &= ~is_pair
    is_last[1:] &= ~is_pair
    return at[is_last | np.isin(tokens.deps[at], _PARSED)]


def share_a_clause(tokens: Tokens, split: Readings) -> np.ndarray:
    """Whether nothing between each verb and its particle begins another clause."""
    gap = np.minimum(split.first[:, None] + np.arange(1, MAX_GAP + 1), split.particle[:, None] - 1)
    marks, shapes = tokens.records["marks"], tokens.shapes[gap + 1]
    # A list goes on after its commas, and after its "and".
    lists = (shapes == TITLE) | (shapes == NUMBER)
    opens_phrase = np.isin(word_class(marks[gap + 1]), (DETERMINER, PREPOSITION))
    breaks = _is_among(tokens, gap, _CLAUSE_MARKS) & ~lists
    breaks |= (marks[gap] & CONJUNCTION > 0) & ~lists & ~opens_phrase
    is_verb = (word_class(marks[gap]) == AUXILIARY) & ~_is_among(tokens, gap, _POSSESSIVES)
    breaks |= (marks[gap] & STRANDER > 0) | is_verb
    is_parsed = np.isin(tokens.deps[split.particle], _PARSED)
    return is_parsed & (tokens.heads[split.particle] == split.first) | ~breaks.any(1)


def _is_among(tokens: Tokens, positions: np.ndarray, forms: tuple[str, ...]) -> np.ndarray:
    terms = np.array([*map(tokens.language.term, forms)], np.uint64)
    return (tokens.forms[positions][..., None] == terms).any(-1)
