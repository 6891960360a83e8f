"""Which readings of a text are meant: multiwords, the part of speech, or nothing at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import are_below, require
from ..compiled import compiled
from ..inventory.pos import ADV, ANY, NOUN, VERB
from ..parts import Part
from . import language
from .choosing import choose
from .features import FeatureTable, Sparse, compile_templates, conjoin
from .lexicon import BY_LEMMA, Lexicon
from .places import compile_places, positions_at
from .spellings import LOWER, NUMBER, UPPER
from .targets import Contexts
from .tokens import CASES, ENTITIES, FORMS, LEMMAS, LOWERED, SHAPES, SHOUTED, TAGS, Readings, Tokens

COMMON, MIXED, NAME, ABBREVIATION = range(4)
"""How a word is written: its senses have no, some or only capitals; or it must be in capitals."""

_AROUND = compile_places("-1", "+1", "+verb", "+noun")
_ATOMS = """word pos split kind routes casing sort share fits form ending classes length shape case
entity tag end last_tag last_case gap_tag gap_end_tag verb_tag verb_gap opens before before_tag
before_shape before_case after after_tag after_shape after_case object""".split()
_ATOM_COUNT = len(_ATOMS)
_AHEAD = compile_places("+1", "+2")
_PHRASAL = 0.9
_CHUNK = 2048


class Targets(NamedTuple):
    """Expressions to tag. Each has one or more adjacent readings, whose weights sum to 1
    or, for a multiword, to the chance that it is meant.
    """

    contexts: Contexts
    expressions: np.ndarray
    weights: np.ndarray

    def take(self, kept: np.ndarray) -> "Targets":
        """Keep some readings; their expressions keep their numbers and total weights."""
        expressions, weights = self.expressions[kept], self.weights[kept]
        before = np.bincount(self.expressions, self.weights)[expressions]
        after = np.bincount(expressions, weights)[expressions]
        return Targets(self.contexts.take(kept), expressions, weights * before / after)


@dataclass(frozen=True, eq=False)
class Finder(Part):
    lexicon: Lexicon
    casing: np.ndarray
    kinds: np.ndarray
    """What the regression may know of a word that it has not seen, such as that it is a place."""
    templates: Sequence[str] = ()
    """The features, as conjunctions of the `_ATOMS`."""
    weights: FeatureTable | None = None
    """A logistic regression. Without one every match is meant, as suits a user's own words."""
    stops: np.ndarray | None = None
    """For a whole dictionary, whether each word is made of function words. With it, tags and
    capitals stand in for the regression."""
    corrected: bool = True
    """Whether the language's grammar corrects the regression. It did not in format version 1."""

    def __post_init__(self) -> None:
        require(
            self.casing.shape == self.kinds.shape == self.lexicon.word_pos.shape,
            "a casing for each word",
        )
        require(self.stops is None or self.stops.shape == self.casing.shape, "a flag a word")
        require(are_below(self.casing, ABBREVIATION + 1), "known casings")
        require(self.weights is None or self.weights.vectors.width == 1, "one weight a feature")

    def find(self, tokens: Tokens, taken: np.ndarray, barred: np.ndarray | None = None) -> Targets:
        """The expressions that are meant, without the tokens `taken` and the words `barred`."""
        readings, chances = self.weigh(tokens)
        if barred is not None:
            chances *= ~barred[readings.words]
        pos = self.lexicon.word_pos[readings.words]
        kept, expressions, weights = choose(tokens, readings, pos, chances, taken)
        return Targets(Contexts(tokens, *readings[:4]).take(kept), expressions, weights)

    def weigh(self, tokens: Tokens) -> tuple[Readings, np.ndarray]:
        """All the readings, and the probability that each is meant."""
        starts = range(0, max(len(tokens), 1), _CHUNK)
        chunks = [self.lexicon.match(tokens, at, min(at + _CHUNK, len(tokens))) for at in starts]
        chances = np.concatenate([self._chances(tokens, chunk) for chunk in chunks])
        readings = chunks[0] if len(chunks) == 1 else Readings(*np.hstack(chunks))
        if self.weights is not None:
            chances *= ~tokens.language.is_foreign(tokens)[readings.first]
        return readings, chances

    def features(self, tokens: Tokens, readings: Readings) -> Sparse:
        return Sparse.of(self._keys(tokens, readings))

    def _keys(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        around = positions_at(
            tokens, readings.first, np.maximum(readings.last, readings.particle), _AROUND
        )
        text = tokens.symbols, tokens.records, tokens.classes
        atoms = _atoms(*readings, around, *text, self.lexicon.word_pos, self.casing, self.kinds)
        return conjoin(atoms, np.arange(len(atoms))[:, None], self._compiled)

    @cached_property
    def _compiled(self) -> np.ndarray:
        return compile_templates(self.templates, _ATOMS)[1]

    def why_not(self, tokens: Tokens, position: int) -> str:
        """Why `find` left a token out; "" where the inventory has no word that it could be."""
        if tokens.shapes[position] > NUMBER:
            return "it is punctuation"
        readings = self.lexicon.match(tokens, position, position + 1)
        readings = readings.take(~readings.is_multiword)
        kind = tokens.language.kind_of_word(tokens, position)
        if not len(readings.words):
            return f"it is {kind}" if kind and not tokens.roles[position] & language.NAME else ""
        if self._miscased(tokens, readings).all():
            return "the model knows this word only in capitals"
        if self.weights is not None and tokens.language.is_foreign(tokens)[position]:
            return "its sentence seems to be in another language"
        chance = self._chances(tokens, readings).sum()
        return f"it is {kind}" if kind else f"the chance that it is a listed word is {chance:.2f}"

    def _miscased(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        needs_capitals = self.casing[readings.words] == ABBREVIATION
        miscased = needs_capitals & (tokens.records["shape"][readings.first] != UPPER)
        for row in (miscased & (tokens.records["shape"][readings.first] != LOWER)).nonzero()[0]:
            # A plural's ending is small: "CDs".
            at = readings.first[row]
            spelling = tokens.strings[tokens.docs[at]][int(tokens.orths[at])]
            stem = spelling.removesuffix("s")
            miscased[row] = not (len(stem) > 1 and stem.isupper())
        return miscased

    def _chances(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        if self.stops is not None:
            chances = self._by_rule(tokens, readings, self.stops[readings.words])
        elif self.weights is None:
            pos = self.lexicon.word_pos[readings.words]
            fits = (pos == ANY) | (pos == tokens.classes[readings.first])
            # Any unbroken match is a target; among rivals the tag, then the exact form, decides.
            chances = np.where(fits, 8.0, 1.0) * np.where(readings.routes & 1, 2.0, 1.0)
            chances *= ~self._miscased(tokens, readings) & (readings.particle < 0)
            chances *= ~tokens.language.is_fragment(tokens, readings)
        else:
            grammatical = tokens.language.is_grammatical(tokens, readings.first)
            possible = readings.is_multiword | ~(grammatical | _is_false_plural(tokens, readings))
            rows, chances = possible.nonzero()[0], np.zeros(len(possible))
            logits = self.weights.total(self._keys(tokens, readings.take(rows)))
            chances[rows] = 1 / (1 + np.exp(-logits.astype(np.float64)))
            if self.corrected:
                tokens.language.correct(tokens, readings, self.lexicon.word_pos, chances)
        if len(split := (readings.particle >= 0).nonzero()[0]):
            phrasal = split[tokens.language.encloses_object(tokens, readings.take(split))]
            chances[phrasal] = np.maximum(chances[phrasal], _PHRASAL)
        return chances

    def _by_rule(self, tokens: Tokens, readings: Readings, stops: np.ndarray) -> np.ndarray:
        words, first, last, particle, routes = readings
        pos, casing, roles = self.lexicon.word_pos[words], self.casing[words], tokens.roles[first]
        fits = (pos == ANY) | (pos == tokens.classes[np.where(pos == NOUN, last, first)])
        is_name = (roles & language.NAME > 0) & (casing != COMMON)
        is_open = (roles & language.CONTENT > 0) & (fits | ~stops) | is_name
        ahead = positions_at(tokens, first, first, _AHEAD)
        one, two = np.where(ahead >= 0, tokens.classes[ahead], ANY).T
        is_auxiliary = (tokens.classes[first] == VERB) & (np.where(one == ADV, two, one) == VERB)
        is_auxiliary &= np.isin(first, first[stops & ~readings.is_multiword])
        is_open &= ~is_auxiliary & ~tokens.language.is_grammatical(tokens, first)
        # The lemma leads, since "houses" may have an entry that only says "plural of house".
        # A word of another class is just likely enough where the tag may be wrong.
        single = is_open * np.where(fits, np.where(routes & BY_LEMMA, 40, 4), 0.16)
        # No tag marks a phrase that serves as an adjective or an adverb.
        phrase = ~stops & (fits | (pos > VERB)) & (particle < 0)
        chances = np.where(readings.is_multiword, _PHRASAL * phrase, single)
        chances = np.where(tokens.tags[first] == 0, ~stops & (particle < 0), chances)
        is_lower = (tokens.shapes[first] == LOWER) & (tokens.shapes[last] == LOWER)
        return chances * ~(is_lower & (casing == NAME) | _is_false_plural(tokens, readings))


@compiled
def _atoms(
    words: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    particles: np.ndarray,
    routes: np.ndarray,
    around: np.ndarray,
    symbols: np.ndarray,
    records: np.ndarray,
    classes: np.ndarray,
    word_pos: np.ndarray,
    casing: np.ndarray,
    kinds: np.ndarray,
) -> np.ndarray:
    """A row of `_ATOMS` for each reading."""
    atoms, of = np.empty((len(words), _ATOM_COUNT), np.int64), symbols.view(np.int64)
    for row in range(len(words)):
        word, first, split = words[row], firsts[row], np.int64(particles[row] >= 0)
        end, pos, kind = (
            max(lasts[row], particles[row]),
            np.int64(word_pos[word]),
            np.int64(kinds[word]),
        )
        before, after, verb = around[row, 0], around[row, 1], around[row, 2]
        size, record = min(end - first, 4), records[first]
        gap, gap_end = (first + 1, end - 1) if size > 1 else (-1, -1)
        fits = np.int64(classes[lasts[row] if pos == NOUN else first] == pos)
        values: Any = (
            *(word, pos, split, (size * 2 + split) * 8 + pos, routes[row]),
            *(np.int64(casing[word]), kind & 15, kind >> 4, fits, of[first, FORMS]),
            *(
                np.int64(record["ending"]),
                np.int64(record["classes"]),
                min(np.int64(record["length"]), 6),
            ),
            *(of[first, SHAPES], of[first, CASES], of[first, ENTITIES], of[first, TAGS]),
            *(of[end, FORMS] * (size > 0), of[end, TAGS], of[end, CASES] & NUMBER),
            *(of[gap, TAGS], of[gap_end, TAGS], of[verb, TAGS], (verb - end) * (verb >= 0)),
            *(np.int64(before < 0), of[before, LEMMAS], of[before, TAGS], of[before, SHAPES]),
            *(of[before, CASES] & NUMBER, of[after, LEMMAS], of[after, TAGS], of[after, SHAPES]),
            *(of[after, CASES] & NUMBER, of[around[row, 3], LEMMAS] * (size > 0)),
        )
        for column in range(len(values)):
            atoms[row, column] = values[column]
    return atoms


def _is_false_plural(tokens: Tokens, readings: Readings) -> np.ndarray:
    """The last letter of a short abbreviation is no ending, as it is in "CDs"."""
    first, records = readings.first, tokens.records
    found = records["ends_in_capital"][first] > 0
    if np.count_nonzero(found):
        found &= (records["length"][first] <= 3) & (readings.routes & 1 == 0)
        found &= tokens.cases[first] & LOWERED != SHOUTED
    return found
