"""Find the other meanings of a user's words, and set each of the user's senses against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ...arrays import Ragged
from ...contexts.features import Vectors
from ...contexts.spellings import LOWER, TITLE, UPPER
from ...dictionaries.senseval import Definition
from ...inventory.pos import ANY, NOUN
from ...inventory.table import Inventory
from ...model.components.borrowed import BorrowedComponent
from ...model.components.matching import Matching, read_definitions
from ...model.components.prior import Prior
from ...model.model import Model
from ...model.opening import open_model
from ...model.rivals import CAPITAL, SMALL, Rivals, letters
from ...resources.two_sided import TwoSided
from ..examples import Examples
from ..matrices import chunks_of
from .contests import SHARED, WITH_ENCODER, Contender, Field, Gate, contest
from .lender import Lent, likely_pos

PRIOR_POWER = 0.6
# Log odds: whoever lists several senses has seldom left out a common one.
_SEVERAL, _NEVER = 0.9, -50.0
_ARTICLES = "a ", "an ", "the "
_MOSTLY = 0.8
_WORDS_A_CHUNK = 500
_LEVELS = 127


def matching_of(base: Model) -> Matching | None:
    """The component of a contextual model."""
    return next((x for x in base.layers[-1].components.values() if isinstance(x, Matching)), None)


@dataclass(frozen=True)
class RivalLearner:
    examples: Examples
    kernels: Sequence[str]
    """That of the default model's space and, with a contextual base, that of its encoder."""
    definitions: Sequence[Definition] = ()
    base: Model | None = None

    def fit(self) -> Rivals | None:
        inventory = self.examples.inventory
        fields, vectors = self._rivals()
        if not any(fields):
            return None
        firsts = np.full((len(fields), ANY + 1), -1, np.int32)
        own = np.zeros((len(inventory), vectors.shape[1] - 1), np.float32)
        rows: list[list[int]] = []
        contests: list[tuple] = []
        for word, senses in self._contenders(np.array([bool(each) for each in fields])):
            # The first field, a noun's if there is one, also serves the classes that have none.
            firsts[word] = len(contests)
            for field in fields[word]:
                firsts[word, field.pos] = len(contests)
                for row, sense in zip(inventory.sense_rows(word), senses, strict=True):
                    each = contest(self._gate, sense, field, vectors[field.rows])
                    each.offsets[:] += _SEVERAL * (len(senses) > 1) + _NEVER * inventory.nones[row]
                    own[row] = each.own
                    rows.append(field.rows.tolist())
                    contests.append(each[1:])
        standings, weights, offsets = (np.vstack(x, dtype="f") for x in zip(*contests, strict=True))
        others = Vectors.of(vectors[:, :-1], _LEVELS), vectors[:, -1].copy()
        return Rivals(
            *(list(self.kernels), firsts, Ragged.of(rows), standings, *others),
            *(Vectors.of(own, _LEVELS), weights, offsets),
            notice=self._wordnet.notice,
        )

    def _rivals(self) -> tuple[list[list[Field]], np.ndarray]:
        """Each word's fields, and the vectors that they refer to."""
        lemmas, wordnet = self.examples.inventory.lemmas, self._wordnet
        # A name such as "Sheets" competes with the word whose plural it looks like.
        spellings = ([lemma, *self.examples.analyser.bases(lemma)] for lemma in lemmas)
        others = [next(filter(None, map(wordnet.words, each)), []) for each in spellings]
        known = np.unique([row for each in others for x in each for row in wordnet.sense_rows(x)])
        blocks = [self._known(rows) for rows in chunks_of(known) if len(rows)]
        fields, size = [], len(known)
        for lemma, words in zip(lemmas, others, strict=True):
            blocks += (above := list(self._above(lemma)))
            extra = np.arange(size, size := size + sum(map(len, above)))
            fields.append(list(self._fields(words, known, extra)))
        return fields, np.vstack(blocks or [np.zeros(1)])

    def _fields(self, words: list[int], known: np.ndarray, extra: np.ndarray) -> Iterator[Field]:
        wordnet, prior = self._wordnet, self._lent.model.components["prior"]
        assert isinstance(prior, Prior)
        if len(extra) and not words:
            yield Field(ANY, extra * 0 - 1, extra, softmax(extra * 0), 0)
        for word in words:
            senses = np.array(wordnet.sense_rows(word))
            shares = softmax(np.append(PRIOR_POWER * prior.frequency[senses], extra * 0))
            rows = np.append(senses, extra * 0 - 1), np.append(known.searchsorted(senses), extra)
            in_lower_case = shares[: len(senses)] @ ~wordnet.capitalised[senses]
            yield Field(wordnet.word_pos[word], *rows, shares, in_lower_case)

    def _contenders(self, wanted: np.ndarray) -> Iterator[tuple[int, list[Contender]]]:
        inventory, examples = self.examples.inventory, self.examples
        examples = examples.take(examples.first_labels.argsort(kind="stable"))
        bounds = examples.first_labels.searchsorted(np.arange(len(inventory) + 1))
        classes = examples.contexts.tokens.classes[examples.contexts.head]
        written = letters(examples.contexts)
        for words in chunks_of(wanted.nonzero()[0], _WORDS_A_CHUNK):
            rows = np.concatenate([inventory.sense_rows(word) for word in words])
            (vectors, links), stated = self._defined(inventory, words), likely_pos(inventory, rows)
            senses: dict[int, list[Contender]] = {word: [] for word in words.tolist()}
            for at, row in enumerate(rows.tolist()):
                word, mine = int(inventory.sense_words[row]), slice(*bounds[row : row + 2])
                batch, definition = examples.batch(mine), inventory.sense(row).definition or ""
                shape = self._shape(inventory.lemmas[word], written[mine])
                is_noun = shape != LOWER or definition.lower().startswith(_ARTICLES)
                pos = NOUN if stated[at] == ANY and is_noun else stated[at]
                shown = self.kernels if len(batch.contexts) else ()
                senses[word].append(
                    Contender(
                        [np.asarray(batch.features(name)) for name in shown],
                        classes[mine] if shown else np.array([pos]),
                        vectors[at] if definition and vectors[at].any() else None,
                        links[[at]],
                        shape,
                    )
                )
            yield from senses.items()

    def _shape(self, lemma: str, written: np.ndarray) -> int:
        """How a sense is written: as in its examples, or else as in the senses file."""
        shape, told = self._shapes.get(lemma, LOWER), written[np.isin(written, (SMALL, CAPITAL))]
        if not len(told):
            return shape
        return max(shape, TITLE) if np.mean(told == CAPITAL) > _MOSTLY else LOWER

    def _above(self, lemma: str) -> Iterator[np.ndarray]:
        """The vectors of the word's senses in the base's own layers."""
        for inventory in (layer.inventory for layer in (self.base.layers if self.base else ())):
            if not (inventory.is_wordnet or inventory.name == self._wordnet.name):
                yield from (
                    self._defined(inventory, np.array([x]))[0] for x in inventory.words(lemma)
                )

    def _known(self, rows: np.ndarray) -> np.ndarray:
        matching = self._matching
        stored = matching.stored[matching.rows[rows]] if matching else None
        return self._joined(self._lent.known(rows), stored)

    def _defined(
        self, inventory: Inventory, words: np.ndarray
    ) -> tuple[np.ndarray, sparse.csr_array]:
        """The vectors of some words' senses, and the chance that each is each of the wordnet's."""
        rows = np.concatenate([inventory.sense_rows(word) for word in words])
        shared, links = self._lent.defined(inventory, rows)
        return self._joined(shared, self._encoded(inventory, words)), links

    def _encoded(self, inventory: Inventory, words: np.ndarray) -> np.ndarray | None:
        if not (self.base and self._matching):
            return None
        encoder = next(x for x in self.base.layers[-1].resources.values() if type(x) is TwoSided)
        return np.vstack([read_definitions(encoder, inventory, word) for word in words])

    def _joined(self, shared: np.ndarray, encoded: np.ndarray | None) -> np.ndarray:
        """Vectors of both spaces, side by side before the bias."""
        shared, sharpness = shared * self._gate.sharpness[0], self._gate.sharpness[-1]
        middle = [] if encoded is None else [encoded * sharpness]
        return np.hstack([shared[:, :-1], *middle, shared[:, -1:]], dtype=np.float32)

    @property
    def _wordnet(self) -> Inventory:
        return self._lent.model.inventory

    @property
    def _gate(self) -> Gate:
        return WITH_ENCODER if self._matching else SHARED

    @cached_property
    def _shapes(self) -> dict[str, int]:
        spelt = (each for each in self.definitions if each.has_capital)
        return {each.word: UPPER if each.in_capitals else TITLE for each in spelt}

    @cached_property
    def _matching(self) -> Matching | None:
        return matching_of(self.base) if self.base and len(self.kernels) > 1 else None

    @cached_property
    def _lent(self) -> Lent:
        """A contextual base holds a default model with the same senses."""
        inner = self.base.layers[-1].components.values() if self.base and self._matching else ()
        found = (each.model for each in inner if isinstance(each, BorrowedComponent))
        return Lent(next(found, None) or open_model("en"))
