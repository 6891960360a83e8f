"""Keep names and long numbers out of what a model learns from a user's texts."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..contexts.features import mix
from ..contexts.language import NAME
from ..contexts.spellings import NUMBER, TITLE, UPPER
from ..contexts.tokens import Tokens

_TITLES = """mr mrs ms miss mx dr prof sr sra srta don doña herr herrn frau mme mlle monsieur madame
sig signor signora dott dhr mevr pan pani""".split()
_IDENTIFIER = re.compile(r"(?:\D*\d){3}|.+@")
_CAPITALISES_NOUNS = ("de", "lb")
_LONGEST_ACRONYM = 4


def without_names(tokens: Tokens, spared: np.ndarray | None = None) -> Tokens:
    """Each name becomes a word of its sentence's own, which says nothing and is never learned."""
    if not len(tokens):
        return tokens
    hidden = _names(tokens)
    hidden[[] if spared is None else spared] = False
    # The same sentence must stay the same, or it would count as two that share its words.
    places = np.arange(len(tokens)) - tokens.sentence_starts[tokens.sentences]
    spelled = mix(tokens.forms * ~hidden, places.astype(np.uint64))
    blanks = mix(np.add.reduceat(spelled, tokens.sentence_starts[:-1])[tokens.sentences], spelled)
    forms, lemmas = (np.where(hidden, blanks, each) for each in (tokens.forms, tokens.lemmas))
    return replace(tokens, forms=forms, lemmas=lemmas, memo={})


def _names(tokens: Tokens) -> np.ndarray:
    language, forms, shapes = tokens.language, tokens.forms, tokens.shapes
    title, capital = shapes == TITLE, np.isin(tokens.records["shape"], (TITLE, UPPER))
    listed = tokens.records["classes"] > 0
    plain = _among(tokens, language.function_words)
    _, firsts, kinds = np.unique(forms, return_index=True, return_inverse=True)
    lower, upper = (np.bincount(kinds, each)[kinds] for each in (~capital, capital))
    strange = ~(listed | plain | (lower > 0))
    opens = np.ones(len(tokens), bool)
    opens[1:] = tokens.sentences[1:] != tokens.sentences[:-1]

    titles = _among(tokens, [each + stop for each in _TITLES for stop in ("", ".")])
    words = (shapes < NUMBER).nonzero()[0]
    names = capital & ~listed & (tokens.records["length"] > _LONGEST_ACRONYM) & (shapes == UPPER)
    names |= title & (tokens.roles & NAME > 0)
    if language.code in _CAPITALISES_NOUNS:
        pairs = title[1:] & title[:-1] & ~opens[1:] & ~plain[:-1]
        names |= np.append(pairs, False) | np.append(False, pairs)
    else:
        names |= title & (~opens | strange)
    # A word that is mostly in lower case is in the model anyway, and only a title makes it a name.
    common = (lower > upper) | listed & (lower > 0)
    names &= ~common
    names[words[1:]] |= titles[words[:-1]] & (capital | ~listed)[words[1:]]
    names[1:] |= names[:-1] & (capital & ~opens & ~common)[1:]
    names &= ~plain & ~titles

    spellings = (tokens.strings[tokens.docs[at]][int(tokens.orths[at])] for at in firsts.tolist())
    identifiers = forms[firsts[[bool(_IDENTIFIER.match(each)) for each in spellings]]]
    # A name that one place gives away is hidden in the others too.
    anywhere = ~listed & (~common | np.isin(forms, forms[names & ~capital]))
    return np.isin(forms, forms[names]) & (capital | anywhere) | np.isin(forms, identifiers)


def _among(tokens: Tokens, words: Iterable[str]) -> np.ndarray:
    return np.isin(tokens.forms, np.fromiter(map(tokens.language.term, words), np.uint64))
