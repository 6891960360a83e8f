"""From a linked wordnet to its prior, its domain model, and its doubt."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...dictionaries.dictionary import Dictionary
from ...inventory.pos import NOUN
from ...inventory.table import Inventory
from ...kernels.bags import Domain
from ...kernels.base import check_setting
from ...model.components.cosines import Cosines
from ...model.components.matching import Matching
from ...model.components.prior import Prior
from ...model.doubt import Doubt
from ...model.model import Model
from ...resources.synset_vectors import LinkedDomains, SynsetVectors
from ..components.matching import LinkedMatcher, Matcher
from ..components.prior import SenseFrequency
from ..examples import Examples
from ..experts.definitions import Definitions
from ..experts.learner import ExpertLearner
from ..fit import Recipe
from ..resources.domains import Corpus
from .clues import CLUES, english_rows, gather_clues
from .english import shares_of, synset_vectors, usage

DOMAIN, LINKS, ENCODER = "linked", "links", "encoder"
_UNTESTED = 1.5
"""The log odds that other words than nouns gain, since the encoder's doubt is fitted on nouns."""
KERNELS = {
    "sentence": Domain(window=20, decay=0.9, within_sentence=True, domain=DOMAIN),
    "passage": Domain(window=100, decay=0.995, domain=DOMAIN),
}


@dataclass(frozen=True)
class Links:
    """The settings, which `scripts/languages/choose.py` chooses on SemEval-2013."""

    prior: dict[str, float] = field(
        default_factory=lambda: {
            "count": 0.9,
            "sources": 1.0,
            "synonyms": -0.5,
            "cognate": 0.4,
            "translation": 1.0,
            "neighbours": 0.2,
        }
    )
    """What each of the `CLUES` adds to a sense's score."""
    sentence: float = 1.5
    passage: float = 5.1
    listed: dict[str, float] = field(
        default_factory=lambda: {
            "count": 0.2,
            "sources": 2.2,
            "cognate": 0.3,
            "main": 1.5,
            "words": 1.7,
        }
    )
    """What each clue, in the mean over a word's senses, adds to the log odds that one is meant."""
    context: float = 0.4
    """The same for the context's score."""
    crowding: float = 0.4
    bias: float = 1.0
    alone: float = 1.0
    """The least log odds that the clues give a word where there is only one source. With several
    it is 0: a word is never declined unless its context fits badly."""
    weight: float = 1.0
    encoded: dict[str, float] = field(
        default_factory=lambda: {"prior": 0.8, LINKS: 0.5, ENCODER: 10.6}
    )
    """With a multilingual encoder, the weights of the components."""
    encoded_doubt: dict[str, float] = field(
        default_factory=lambda: {LINKS: 0.4, ENCODER: 0.9, "crowding": 0.6, "bias": -2.4}
    )
    """And what then stands in the place of `context` and `crowding`, and is added to `bias`.
    This bias is 1.2 above the likeliest, since no test set vouches for another wordnet."""

    def __post_init__(self) -> None:
        known = {*self.prior, *self.listed} <= {*CLUES}
        check_setting(known, f"prior and listed weigh some of {', '.join(CLUES)}", self)

    def fit(self, examples: Examples) -> Cosines:
        return Cosines({name: getattr(self, name) for name in KERNELS}, synset_vectors())

    def beside_encoder(self, learners: dict, kernel: str, lent: Matching) -> dict:
        if not isinstance(lent.vectors, SynsetVectors):
            return learners | {ENCODER: Matcher(kernel, weight=self.encoded[ENCODER])}
        learners = learners | {ENCODER: LinkedMatcher(kernel, synsets=lent.vectors)}
        return learners | {x: replace(learners[x], weight=y) for x, y in self.encoded.items()}


class Wordnet(NamedTuple):
    """An inventory with each word's senses commonest first, and arrays with a row for each."""

    inventory: Inventory
    links: Links
    clues: np.ndarray
    english: np.ndarray
    """See `english_rows`."""

    @classmethod
    def of(cls, whole: Dictionary, lang: str, links: Links) -> "Wordnet":
        first, listed = whole.inventory(lang), sorted(whole.entries, key=lambda entry: entry[:2])
        clues = gather_clues(first, rows := english_rows(first))
        order = np.lexsort((-clues @ _weights(links.prior), first.sense_words))
        # German gives every noun a capital, and a list from Wikipedia every title.
        is_name = (usage().is_name[rows] | (rows < 0) & (lang != "de")) & first.capitalised
        entries = [listed[row]._replace(capitalised=bool(is_name[row])) for row in order]
        inventory = replace(whole, entries=entries).inventory(lang)
        return cls(inventory, links, clues[order], rows[order])

    @property
    def shares(self) -> np.ndarray:
        """Each sense's share of its word's uses."""
        scores = self.clues @ _weights(self.links.prior)
        return shares_of(np.exp(scores), self.inventory.sense_words)

    @property
    def uses(self) -> np.ndarray:
        """About how often each sense is used: its word's part of its synset's count in English."""
        inventory, (counts, sources) = self.inventory, np.exp(self.clues[:, :2]).T
        claims = sources**2 * np.sqrt(inventory.polysemy[inventory.sense_words])
        totals = np.bincount(inventory.sense_words, counts * shares_of(claims, inventory.synsets))
        return totals[inventory.sense_words] * self.shares

    @property
    def first_names(self) -> np.ndarray:
        """Whether each word is a first name, of which the wordnet lists one bearer or another."""
        inventory, rows = self.inventory, self.english
        flags = usage().is_first_name[rows] & (rows >= 0) & inventory.capitalised
        is_single = np.array(["_" not in lemma for lemma in inventory.lemmas])
        return is_single & (np.bincount(inventory.sense_words, flags) > 0)

    def suited(self, recipe: Recipe, examples: Examples) -> Recipe:
        """With the links' parts, and without those that have nothing to learn from."""
        idle: tuple[type, ...] = (SenseFrequency, Links)
        idle += () if len(examples) else (ExpertLearner,)
        idle += (Definitions,) if np.all(examples.lent) else ()
        learners = {name: x for name, x in recipe.learners.items() if not isinstance(x, idle)}
        kernels, resources = (recipe.kernels, recipe.resources) if learners else ({}, {})
        learners |= {"prior": _Prior(self.shares), LINKS: self.links}
        return replace(
            recipe,
            kernels=kernels | KERNELS,
            resources=resources | {DOMAIN: self._domains},
            learners=learners,
            discounts={name: x for name, x in recipe.discounts.items() if name in learners},
        )

    def with_doubt(self, model: Model) -> Model:
        links, words = self.links, self.inventory.sense_words
        odds = np.bincount(words, self.shares * (self.clues @ _weights(links.listed)))
        is_alone = self.inventory.frequencies.max() <= 1
        odds = np.maximum(odds + links.bias, links.alone * is_alone)
        weights = {LINKS: links.context, "crowding": links.crowding, "bias": 0.0}
        weights = dict(links.encoded_doubt) if ENCODER in model.components else weights
        odds, crowding = odds + weights.pop("bias"), weights.pop("crowding")
        odds += _UNTESTED * (ENCODER in model.components) * (self.inventory.word_pos != NOUN)
        biases, scored = (np.round(odds * 4) / 4).astype(np.float16), np.ones(len(odds), bool)
        doubt = Doubt(weights, biases, crowding, 0.5, 0.5, scored)
        return replace(model, doubt=doubt)

    def _domains(self, corpus: Corpus) -> LinkedDomains:
        parts = synset_vectors(), self.inventory, corpus.analyser, powers_of_two(self.uses)
        return LinkedDomains(*parts, notice=self.inventory.notice)


def linked_wordnet(whole: Dictionary, lang: str, recipe: Recipe) -> Wordnet | None:
    """An English wordnet is scored by `en` itself: see `components.linked`."""
    if lang == "en" or not any(synset.link for synset in whole.synsets):
        return None
    given = (each for each in recipe.learners.values() if isinstance(each, Links))
    return Wordnet.of(whole, lang, next(given, Links()))


def powers_of_two(uses: np.ndarray) -> np.ndarray:
    return np.round(np.log2(np.maximum(uses, 1e-4))).astype(np.int8)


def _weights(by_clue: dict[str, float]) -> np.ndarray:
    return np.array([by_clue.get(name, 0) for name in CLUES])


@dataclass(frozen=True, eq=False)
class _Prior:
    shares: np.ndarray
    weight: float = 1.0

    def fit(self, examples: Examples) -> Prior:
        # Rounded values compress to a fraction of the size.
        frequency = (np.round(np.log(self.shares + 1e-6) * 8) / 8).astype(np.float32)
        return replace(SenseFrequency().fit(examples), frequency=frequency)
