"""What English grammar settles about a reading, where SemCor has too few examples to teach it."""

import numpy as np
from spacy.strings import get_string_id

from ...contexts.places import compile_places, positions_at
from ...contexts.spellings import HYPHEN, LOWER, NUMBER
from ...contexts.tokens import FORMS, Readings, Tokens
from ...inventory.pos import ANY
from .tags import PENN_NAMES, penn_mask

MAX_GAP = 5
_FUNCTION_WORDS = penn_mask("CC DT EX MD POS PRP PRP$ TO WDT WP WP$")
_AUXILIARY, _PASSIVE_AUXILIARY = get_string_id("aux"), get_string_id("auxpass")
_AMPERSAND, _SEMICOLON = get_string_id("&"), get_string_id(";")
_IN_OBJECT = penn_mask("CD DT HYPH JJ JJR JJS NN NNP NNPS NNS PDT POS PRP PRP$ VBN")
_PARTICLE, _PREPOSITION = penn_mask("RP"), penn_mask("IN")
_BESIDE = compile_places("-1", "+1")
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


def kind_of_word(tokens: Tokens, position: int) -> str:
    tag = [*PENN_NAMES, ""][tokens.codes[position]]
    if tag and tokens.classes[position] == ANY and tag not in ("CD", "FW", "UH", "XX"):
        return f"a function word here (tag {tag})"
    if tag.startswith("VB") and tokens.spellings[position].lower() in _AUXILIARIES:
        return "an auxiliary verb here"
    return "a name here" if tag.startswith("NNP") else ""
