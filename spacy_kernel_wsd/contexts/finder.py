"""Which readings of a text are meant: multiwords, the part of speech, or nothing at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import are_below, require
from ..inventory.pos import ADV, ANY, NOUN, VERB
from ..parts import Part
from . import language
from .choosing import choose
from .features import FeatureTable, Sparse, compile_templates
from .lexicon import BY_LEMMA, Lexicon
from .places import compile_places, positions_at
from .spellings import LOWER, NUMBER, UPPER
from .targets import Contexts
from .tokens import LOWERED, SHOUTED, Readings, Tokens

COMMON, MIXED, NAME, ABBREVIATION = range(4)
"""How a word is written: its senses have no, some or only capitals; or it must be in capitals."""

_AROUND = compile_places("-1", "+1", "+verb")
_AHEAD = compile_places("+1", "+2")
_PHRASAL = 0.9
_CHUNK = 8192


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
    """The features, as conjunctions of the atoms in `features`."""
    weights: FeatureTable | None = None
    """A logistic regression. Without one every match is meant, as suits a user's own words."""
    stops: np.ndarray | None = None
    """For a whole dictionary, whether each word is made of function words. With it, tags and
    capitals stand in for the regression."""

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
        words, first, last, particle, routes = readings
        split = particle >= 0
        end = np.where(split, particle, last)
        around = positions_at(tokens, first, end, _AROUND)
        verb = around[:, 2]
        _, lemmas, tags, shapes, cases, _ = tokens.symbols.take(around, axis=0).T
        pos, size = self.lexicon.word_pos[words], np.minimum(end - first, 4)
        gapped, kinds = size > 1, self.kinds[words]
        atoms = {
            "kind": (size * 2 + split) * 8 + pos,
            "pos": pos,
            "word": words,
            "split": split,
            "routes": routes,
            "casing": self.casing[words],
            "fits": tokens.classes[np.where(pos == NOUN, last, first)] == pos,
            "form": tokens.forms[first],
            "end": tokens.forms[end] * (size > 0),
            "ending": tokens.records["ending"][first],
            "classes": tokens.records["classes"][first],
            "shape": tokens.shapes[first],
            "opens": around[:, 0] < 0,
            "tag": tokens.tags[first],
            "last_tag": tokens.tags[end],
            "gap_tag": tokens.tags[first + gapped] * gapped,
            "gap_end_tag": tokens.tags[end - gapped] * gapped,
            "verb_tag": tags[2],
            "verb_gap": (verb - end) * (verb >= 0),
            "before": lemmas[0],
            "before_tag": tags[0],
            "before_shape": shapes[0],
            "after": lemmas[1],
            "after_tag": tags[1],
            "after_shape": shapes[1],
            "sort": kinds & 15,
            "share": kinds >> 4,
            "case": tokens.cases[first],
            "last_case": tokens.cases[end] & NUMBER,
            "before_case": cases[0] & NUMBER,
            "after_case": cases[1] & NUMBER,
            "entity": tokens.entities[first],
            "length": np.minimum(tokens.records["length"][first], 6),
        }
        names, templates = self._compiled
        return Sparse.conjunctions(
            np.array([atoms[each] for each in names], np.uint64).T, templates
        )

    @cached_property
    def _compiled(self) -> tuple[Sequence[str], np.ndarray]:
        return compile_templates(self.templates)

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
        return needs_capitals & (tokens.records["shape"][readings.first] != UPPER)

    def _chances(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        if self.stops is not None:
            chances = self._by_rule(tokens, readings, self.stops[readings.words])
        elif self.weights is None:
            pos = self.lexicon.word_pos[readings.words]
            fits = (pos == ANY) | (pos == tokens.classes[readings.first])
            # Any unbroken match is a target; among rivals the tag, then the exact form, decides.
            chances = np.where(fits, 8.0, 1.0) * np.where(readings.routes & 1, 2.0, 1.0)
            chances *= ~self._miscased(tokens, readings) & (readings.particle < 0)
        else:
            logits = self.weights.sum(self.features(tokens, readings))[:, 0].astype(np.float64)
            grammatical = tokens.language.is_grammatical(tokens, readings.first)
            possible = readings.is_multiword | ~(grammatical | _is_false_plural(tokens, readings))
            chances = possible / (1 + np.exp(-logits))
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


def _is_false_plural(tokens: Tokens, readings: Readings) -> np.ndarray:
    """The last letter of a short abbreviation is no ending, as it is in "CDs"."""
    records = tokens.records
    short = (records["ends_in_capital"] > 0) & (records["length"] <= 3)
    if not short.any():
        return np.zeros(len(readings.first), bool)
    return (short & (tokens.cases & LOWERED != SHOUTED))[readings.first] & (
        readings.routes & 1 == 0
    )
