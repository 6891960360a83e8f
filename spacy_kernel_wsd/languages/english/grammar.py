"""What English grammar settles about a reading, where SemCor has too few examples to teach it."""

import numpy as np
from spacy.strings import get_string_id

from ...compiled import compiled
from ...contexts.lexicon import MAX_GAP
from ...contexts.places import compile_places, positions_at
from ...contexts.spellings import HYPHEN, LOWER, NUMBER
from ...contexts.tokens import FORMS, Readings, Tokens
from ...inventory.pos import ANY, NOUN, VERB
from .tags import PENN_NAMES, penn_mask

_FUNCTION_WORDS = penn_mask("CC DT EX MD POS PRP PRP$ TO WDT WP WP$")
_AUXILIARY, _PASSIVE_AUXILIARY = get_string_id("aux"), get_string_id("auxpass")
_AMPERSAND, _SEMICOLON = get_string_id("&"), get_string_id(";")
_IN_OBJECT = penn_mask("CD DT HYPH JJ JJR JJS NN NNP NNPS NNS PDT POS PRP PRP$ VBN")
_PARTICLE, _PREPOSITION = penn_mask("RP"), penn_mask("IN")
_BESIDE = compile_places("-1", "+1")
_TAKES_INFINITIVE, _NOUNS = penn_mask("MD TO"), penn_mask("NN NNS")
_PARTICLES, _ADJECTIVES = penn_mask("IN NN RB RP"), penn_mask("JJ")
_HYPHENATED, _SETTLED, _RIVALS = 8, 0.9, 8
_LONGEST_AFFIX = 2
_AUXILIARIES = """am are be been being is was were 'm 're 's had has have having 'd 've did do
does""".split()


def is_grammatical(tokens: Tokens, positions: np.ndarray) -> np.ndarray:
    """Whether each token is a function word, an auxiliary, or a short affix on a hyphen."""
    deps = tokens.deps[positions]
    found = _FUNCTION_WORDS[tokens.codes[positions]]
    found |= (deps == _AUXILIARY) | (deps == _PASSIVE_AUXILIARY)
    forms = tokens.symbols[:, FORMS]
    if np.count_nonzero(escaped := forms[positions - 1] == _AMPERSAND):
        # The "amp" of "&amp;".
        found |= escaped & (forms[positions + 1] == _SEMICOLON) & ~tokens.spaces[positions - 1]
    if HYPHEN not in tokens.shapes_present:
        return found
    short = (tokens.records["length"][positions] <= _LONGEST_AFFIX).nonzero()[0]
    around = positions_at(tokens, positions[short], positions[short], _BESIDE)
    hyphenated = ((tokens.shapes[around] == HYPHEN) & (around >= 0)).any(axis=1)
    found[short] |= hyphenated & (tokens.shapes[positions[short]] == LOWER)
    return found


def encloses_object(tokens: Tokens, split: Readings) -> np.ndarray:
    """Whether only a noun phrase parts each verb from its particle, which has no object itself."""
    gap = np.minimum(split.first[:, None] + np.arange(1, MAX_GAP + 1), split.particle[:, None] - 1)
    after = positions_at(tokens, split.particle, split.particle, _BESIDE)[:, 1]
    tags, ends_clause = tokens.codes[split.particle], (after < 0) | (tokens.shapes[after] > NUMBER)
    is_particle = _PARTICLE[tags] | _PREPOSITION[tags] & ends_clause
    return is_particle & _IN_OBJECT[tokens.codes[gap]].all(axis=1)


def correct(tokens: Tokens, readings: Readings, pos: np.ndarray, chances: np.ndarray) -> None:
    """`pos` is each word's part of speech."""
    tags = _TAKES_INFINITIVE, _NOUNS, _PARTICLES, _ADJECTIVES
    _correct(*readings, pos, tokens.codes, tokens.sentences, *tags, chances)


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
    takes_infinitive: np.ndarray,
    nouns: np.ndarray,
    particles: np.ndarray,
    adjectives: np.ndarray,
    chances: np.ndarray,
) -> None:
    for row in range(len(words)):
        at, kind = first[row], pos[words[row]]
        if particle[row] >= 0 or not routes[row] & 1:
            continue
        if last[row] > at:
            # A noun whose plural is on its first word: "heirs apparent", "runners-up".
            joined = routes[row] & _HYPHENATED > 0 and particles[codes[last[row]]]
            if kind == NOUN and nouns[codes[at]] and (joined or adjectives[codes[last[row]]]):
                chances[row] = max(chances[row], _SETTLED)
        elif kind == VERB and at and takes_infinitive[codes[at - 1]]:
            # After a modal, "saw" is itself, and no form of "see".
            for other in range(max(row - _RIVALS, 0), min(row + _RIVALS, len(words))):
                is_rival = first[other] == last[other] == at and particle[other] < 0
                inflected = pos[words[other]] == VERB and not routes[other] & 1
                if is_rival and inflected and sentences[at - 1] == sentences[at]:
                    chances[row], chances[other] = max(chances[row], chances[other]), 0


def kind_of_word(tokens: Tokens, position: int) -> str:
    tag = [*PENN_NAMES, ""][tokens.codes[position]]
    if tag and tokens.classes[position] == ANY and tag not in ("CD", "FW", "UH", "XX"):
        return f"a function word here (tag {tag})"
    if tag.startswith("VB") and tokens.spellings[position].lower() in _AUXILIARIES:
        return "an auxiliary verb here"
    return "a name here" if tag.startswith("NNP") else ""
