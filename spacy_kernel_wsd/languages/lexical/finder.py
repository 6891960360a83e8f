"""Which words of a whole dictionary are meant, where there is no marked text to learn that from."""

from dataclasses import dataclass, field

import numpy as np
from spacy.parts_of_speech import IDS

from ...arrays import changes, require
from ...contexts import language
from ...contexts.finder import COMMON, NAME, Finder
from ...contexts.lexicon import BY_FORM, BY_LEMMA
from ...contexts.places import positions_at, window_places
from ...contexts.spellings import LOWER
from ...contexts.tokens import Readings, Tokens
from ...inventory.pos import NOUN, VERB
from .guessing import DETACHED, GOVERNED, NO_NOUN, NOMINAL, OPEN, PREDICATE, VERBAL
from .marks import GIVEN_NAME

_FITS = np.zeros((DETACHED + 1, 5))
"""How well a noun, a verb, an adjective, an adverb or any word suits a token with each code.
A token gets no sense unless one of its words has more than 0.15."""
_FITS[IDS["NOUN"]] = 1, 0.002, 0.16, 0.002, 1
_FITS[IDS["PROPN"]] = 1, 0, 0.16, 0, 1
_FITS[IDS["VERB"]] = 0.002, 1, 0.16, 0.002, 1
_FITS[IDS["ADJ"]] = 0.16, 0.16, 1, 0.16, 1
_FITS[IDS["ADV"]] = 0.002, 0.002, 0.16, 1, 1
_FITS[OPEN] = 0.6, 1, 1, 1, 1
_FITS[NOMINAL] = 1, 0.02, 0.3, 0.1, 1
_FITS[GOVERNED] = 1, 0.2, 0.3, 0.2, 1
_FITS[VERBAL] = 0.02, 1, 0.05, 0.5, 1
_FITS[NO_NOUN] = 0, 1, 1, 1, 1
_FITS[PREDICATE] = 0.2, 1, 1, 1, 1
_FITS[DETACHED] = 0, 0, 0.16, 0.16, 0
_PHRASE = 0.95
_BEATEN = 0.1


@dataclass(frozen=True, eq=False)
class ListFinder(Finder):
    """`kinds` is 1 for a person's first name, which alone does not say who is meant. `stops` marks
    the function words, and the phrases that only a translator would list, such as "the world"."""

    uses: np.ndarray = field(kw_only=True)
    """About how often each word is used, as a power of two."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.stops is not None and self.uses.shape == self.casing.shape, "uses for a word")

    def _chances(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        words, first, last, particle, routes = readings
        if not len(words) or self.stops is None:
            return np.zeros(0)
        pos, casing, codes = self.lexicon.word_pos[words], self.casing[words], tokens.codes[first]
        fits, is_phrase = _FITS[codes, pos], readings.is_multiword
        around = positions_at(tokens, first, first, window_places(1))
        follows, is_name, leads = ((tokens.roles[around] & language.NAME > 0) & (around >= 0)).T
        leads &= tokens.shapes[first] != LOWER
        # One word of a longer name has no sense of its own, and neither has a first name.
        is_first = (self.kinds[words] > 0) | (tokens.records["marks"][first] & GIVEN_NAME > 0)
        is_unknown = leads | follows | (casing == COMMON) | is_first
        opens_name = leads & (codes == OPEN) & (pos == NOUN)
        single = fits * ~(is_name & is_unknown | opens_name)
        single *= (casing != NAME) | (self.kinds[words] == 0)
        single *= ~self.stops[words] | (fits == 1)
        # No tag marks a phrase that serves as an adjective or an adverb.
        is_verb = (fits > 0.15) | (codes == IDS["AUX"])
        is_verb |= (tokens.roles[first] & language.CONTENT == 0) & (
            _FITS[tokens.codes[last], VERB] == 1
        )
        is_whole = particle < 0
        if len(split := (~is_whole).nonzero()[0]):
            is_whole[split] = tokens.language.encloses_object(tokens, readings.take(split))
        phrase = _PHRASE * (~self.stops[words] & is_whole & ((pos != VERB) | is_verb))
        is_lower = (tokens.shapes[first] == LOWER) & (tokens.shapes[last] == LOWER)
        fits = np.where(is_phrase, phrase, single) * ~(is_lower & (casing == NAME))
        fits *= ~tokens.language.is_fragment(tokens, readings)

        opens = changes(first, last, particle)
        starts, spans = opens.nonzero()[0], opens.cumsum() - 1
        # Within a part of speech, a tagger's lemma beats the form, and the form a guessed lemma.
        is_preferred = routes & np.where(tokens.tags[first] > 0, BY_LEMMA, BY_FORM) > 0
        rivals = spans * _FITS.shape[1] + pos
        is_beaten = (np.bincount(rivals, is_preferred)[rivals] > 0) & ~is_preferred
        odds = fits**2 * 2.0 ** self.uses[words] * np.where(is_beaten, _BEATEN, 1)
        scale = np.maximum.reduceat(fits, starts) / (np.add.reduceat(odds, starts) + 1e-30)
        return odds * scale[spans]
