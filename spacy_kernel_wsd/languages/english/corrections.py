"""Readings that English grammar settles, and that the finder's training seldom shows it."""

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ...compiled import compiled
from ...contexts.tokens import Readings, Tokens
from ...inventory.pos import NOUN, VERB
from .tags import PENN_CLASSES, penn_mask

_TAKES_INFINITIVE, _NOUNS = penn_mask("MD TO"), penn_mask("NN NNS")
_PARTICLES, _ADJECTIVES = penn_mask("IN NN RB RP"), penn_mask("JJ")
_PARTICIPLE, _COMMON = penn_mask("VBN"), penn_mask("JJ NN NNS VB")
_HAVE, _AS = (np.uint64(hash_string(word)) for word in ("have", "as"))
_HYPHENATED, _SETTLED, _LIKELIER, _RIVALS = 8, 0.9, 5.0, 8


def correct(tokens: Tokens, readings: Readings, pos: np.ndarray, chances: np.ndarray) -> None:
    """`pos` is each word's part of speech."""
    text = tokens.codes, tokens.sentences, tokens.lemmas, tokens.records
    _correct(*readings, pos, *text, chances)


@compiled
def _correct(
    words: np.ndarray,
    first: np.ndarray,
    last: np.ndarray,
    particle: np.ndarray,
    routes: np.ndarray,
    pos: np.ndarray,
    codes: np.ndarray,
    sentences: np.ndarray,
    lemmas: np.ndarray,
    records: np.ndarray,
    chances: np.ndarray,
) -> None:
    for row in range(len(words)):
        at, kind = first[row], pos[words[row]]
        if particle[row] >= 0:
            continue
        end = last[row]
        is_alone = end == at and (not at or sentences[at - 1] != sentences[at])
        if is_alone and (at + 1 == len(codes) or sentences[at + 1] != sentences[at]):
            # A word by itself, such as a query, has only its tag to go by.
            if _COMMON[codes[at]]:
                fits = kind == PENN_CLASSES[codes[at]]
                chances[row] = max(chances[row], _SETTLED) if fits else chances[row] / _LIKELIER
        elif end > at and lemmas[at] == _AS and end + 2 < len(codes) and lemmas[end + 2] == _AS:
            # A comparison, and no idiom: "as well known as".
            if _PARTICIPLE[codes[end + 1]] or _ADJECTIVES[codes[end + 1]]:
                chances[row] = 0
        elif end == at and lemmas[at] == _HAVE and at + 2 < len(codes):
            # An auxiliary, unless the participle describes a noun: "has limited means".
            described = _NOUNS[codes[at + 2]] or _ADJECTIVES[codes[at + 2]]
            if _PARTICIPLE[codes[at + 1]] and not described and sentences[at + 2] == sentences[at]:
                chances[row] = 0
        elif end > at and routes[row] & _HYPHENATED and records[at]["length"] == 1:
            # A letter is no word by itself: "e-mail", "x-ray".
            chances[row] *= _LIKELIER / (1 + (_LIKELIER - 1) * chances[row])
        elif not routes[row] & 1:
            continue
        elif end > at:
            # A noun whose plural is on its first word: "heirs apparent", "runners-up".
            joined = routes[row] & _HYPHENATED > 0 and _PARTICLES[codes[end]]
            if kind == NOUN and _NOUNS[codes[at]] and (joined or _ADJECTIVES[codes[end]]):
                chances[row] = max(chances[row], _SETTLED)
        elif kind == VERB and at and _TAKES_INFINITIVE[codes[at - 1]]:
            # After a modal, "saw" is itself, and no form of "see".
            for other in range(max(row - _RIVALS, 0), min(row + _RIVALS, len(words))):
                is_rival = first[other] == last[other] == at and particle[other] < 0
                inflected = pos[words[other]] == VERB and not routes[other] & 1
                if is_rival and inflected and sentences[at - 1] == sentences[at]:
                    chances[row], chances[other] = max(chances[row], chances[other]), 0
