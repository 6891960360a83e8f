"""The other meanings of a user's words in another language: those of its ready model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.preprocessing import normalize

from ...arrays import Ragged
from ...contexts.language import CONTENT
from ...contexts.spellings import LOWER, NUMBER, UPPER
from ...inventory.pos import ANY
from ...inventory.table import Inventory
from ...kernels.bags import Domain
from ...model.batch import candidates
from ...model.opening import open_model
from ...model.rivals import CAPITAL, UNTOLD, Rivals
from ...resources.synset_vectors import LinkedDomains, SynsetVectors
from ..experts.definitions import gloss_docs, whole_texts
from ..spaces.contests import Field, Gate
from ..spaces.rivals import PRIOR_POWER, RivalLearner
from ..wordnets.links import DOMAIN
from .typical import GENERAL

# These were fitted on the Senseval-2 Spanish training set, a fifth of ELEXIS and model-written
# entries. They tell senses apart less surely than English's, so the biases favour the user.
_BY_DOMAINS = Gate(
    *((4.0,), (8.2,), (-1.6,)),
    by_examples=(3.0, -0.9, 0.1, -0.6, -0.3, 0.6),
    by_definition=(2.0, -0.3, 0.1, -0.2, 1.0, 1.2, 0.0),
)
_WITH_ENCODER = Gate(
    *((3.0, 12.0), (5.3, 7.3), (-1.0, -2.7)),
    by_examples=(1.2, -0.2, -0.1, 0.0, -1.3, 0.0),
    by_definition=(0.9, -0.1, 0.4, -0.5, 0.9, 1.6, -3.1),
)
# The log odds that a definition is a rival's: the weight of their cosine in each space, and a bias.
_SAME = {_BY_DOMAINS: ((10.0,), -4.0), _WITH_ENCODER: ((3.0, 10.0), -7.0)}
_READABLE = 0.5


@dataclass(frozen=True)
class LinkedRivalLearner(RivalLearner):
    """Its spaces are the synsets' domains and, with a contextual base, the encoder's."""

    def fit(self) -> Rivals | None:
        rivals = super().fit()
        if rivals:
            # A capital is no sign of a name in German, or in "el Gobierno".
            rivals.offsets[:, CAPITAL] = rivals.offsets[:, [CAPITAL, UNTOLD]].max(axis=1)
        return rivals

    def _fields(self, words: list[int], known: np.ndarray, extra: np.ndarray) -> Iterator[Field]:
        """One for all the parts of speech, since a blank pipeline only guesses them."""
        senses = np.array([row for word in words for row in self._wordnet.sense_rows(word)], int)
        if len(senses) + len(extra):
            uses = np.log(2) * self._domains.uses[senses]
            shares = softmax(np.append(PRIOR_POWER * (uses - uses.max(initial=-99)), extra * 0))
            rows = np.append(senses, extra * 0 - 1), np.append(known.searchsorted(senses), extra)
            in_lower_case = shares[: len(senses)] @ ~self._wordnet.capitalised[senses]
            yield Field(ANY, *rows, shares, in_lower_case)

    def _shape(self, lemma: str, written: np.ndarray) -> int:
        shape = super()._shape(lemma, written)
        has_capital_nouns = getattr(self.examples.analyser.language, "has_capital_nouns", False)
        return LOWER if has_capital_nouns and shape != UPPER else shape

    def _known(self, rows: np.ndarray) -> np.ndarray:
        return self._side_by_side(self._synsets(rows))

    def _defined(
        self, inventory: Inventory, words: np.ndarray
    ) -> tuple[np.ndarray, sparse.csr_array]:
        examples, wordnet = self.examples, self._wordnet
        owners, rows = candidates(inventory, words)
        texts = whole_texts(examples, gloss_docs(inventory, examples.analyser, rows), words[owners])
        topics = Domain(window=100, domain=GENERAL).unit_features(texts, examples.resources)
        tokens = texts.tokens
        is_known = examples.resources[GENERAL].rows(tokens)[:-1] >= 0
        is_content = (tokens.roles & CONTENT > 0) & (tokens.shapes < NUMBER)
        known, content = (np.bincount(tokens.docs, x) for x in (is_known & is_content, is_content))
        # The few known words of a definition in another language would mislead.
        topics = np.asarray(topics) * (known >= _READABLE * content)[:, None]
        read = [np.asarray(x) for x in (topics, self._encoded(inventory, words)) if x is not None]

        spelt = Ragged.of([wordnet.words(inventory.lemmas[word]) for word in words])
        mine, others = spelt.gather(owners)
        readings, theirs = candidates(wordnet, others)
        (weights, bias), mine = _SAME[self._gate], mine[readings]
        odds = np.full(len(mine), bias)
        if len(mine):
            for weight, own, rival in zip(weights, read, self._synsets(theirs), strict=True):
                odds += weight * (own[mine] * normalize(rival)).sum(axis=1)
        links = sparse.csr_array((expit(odds), (mine, theirs)), (len(rows), len(wordnet)))
        return self._side_by_side(read), links

    def _synsets(self, senses: np.ndarray) -> list[np.ndarray]:
        """In each space, the vectors of some of the wordnet's senses."""
        tables = [self._domains.synsets, self._matching and self._matching.vectors]
        linked = (each for each in tables if isinstance(each, SynsetVectors))
        return [each.vectors[each.rows(self._wordnet, senses)] for each in linked]

    def _side_by_side(self, spaces: list[np.ndarray]) -> np.ndarray:
        return self._joined(np.pad(spaces[0], ((0, 0), (0, 1))), spaces[1] if spaces[1:] else None)

    @property
    def _wordnet(self) -> Inventory:
        return self._domains.inventory

    @property
    def _gate(self) -> Gate:
        return _WITH_ENCODER if self._matching else _BY_DOMAINS

    @cached_property
    def _domains(self) -> LinkedDomains:
        return open_model(self.examples.analyser.lang).resources[DOMAIN]
