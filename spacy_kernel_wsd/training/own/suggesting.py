"""Which occurrences of a word are most worth labelling: uncertain ones, unlike each other."""

import heapq
import logging
import zlib
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from ...contexts.features import Sparse
from ...dictionaries.senseval import Definition
from ...files.pieces import pieces
from ...files.streams import Document
from ...inventory.entries import citation_form
from ...kernels.bags import BagOfWords
from ...model.layering import Selection, find_targets
from ...model.model import Model
from ...model.view import EVERYTHING, View
from ...pipeline.loading import component_of
from ..matrices import compact
from .material import own_material

_TOKENS_A_BATCH = 20_000
_POOL_A_PICK = 10
_LONGEST_TEXT = 1500
_REACH = 50
_LIKENESS = BagOfWords(window=20, decay=0.85)
# How much a wholly new context is worth, against a margin from 0 to 1.
_VARIETY = 0.5

log = logging.getLogger(__name__)


class Suggestion(NamedTuple):
    """A row of an examples file, with `sense` left to fill in."""

    guess: str
    sense: str
    word: str
    text: str
    start: int
    end: int
    lemma: str
    id: int | str


class _Candidate(NamedTuple):
    margin: float
    """The probability of the best sense less that of the second."""
    suggestion: Suggestion
    keys: np.ndarray
    values: np.ndarray

    def rank(self) -> tuple[float, int]:
        # A hash breaks ties, so that they do not all go to the start of the corpus.
        return self.margin, zlib.crc32(f"{self.suggestion.start}{self.suggestion.text}".encode())


def suggest(
    nlp: Language,
    documents: Iterable[Document],
    word: str,
    count: int,
    labelled: Container[tuple[str, int]] = (),
) -> list[Suggestion]:
    """The best `count` occurrences, other than those whose text and start are `labelled`."""
    component = component_of(nlp)
    model, lemma = _model_of(word, component.sense_model)
    pool: dict[tuple[str, int], _Candidate] = {}
    size = count * _POOL_A_PICK
    with nlp.select_pipes(disable=[component.name]):
        docs = nlp.pipe(_tokenised(documents, nlp), as_tuples=True, batch_size=32)
        for batch in minibatch_by_words(docs, _TOKENS_A_BATCH, get_length=lambda x: len(x[0])):
            for each in _candidates(model, lemma, batch):
                if (place := (each.suggestion.text, each.suggestion.start)) not in labelled:
                    pool.setdefault(place, each)
            pool = dict(heapq.nsmallest(size, pool.items(), lambda item: item[1].rank()))
    return _varied(list(pool.values()), count) if pool else []


def _model_of(word: str, model: Model) -> tuple[Model, str]:
    """The model and the word's lemma in it. For a new word, a model that only finds it."""
    for layer in model.layers:
        if words := layer.words(word):
            return layer, layer.inventory.lemmas[words[0]]
    log.info("The model has no senses for %r, so these are picked for variety alone.", word)
    unknown = Definition(citation_form(word), "", "", "", "", word.isupper())
    examples, finder, _ = own_material([], [unknown], model.analyser)
    return Model(model.analyser, examples.inventory, finder, {}, {}, {}, {}), word


def _tokenised(documents: Iterable[Document], nlp: Language) -> Iterator[tuple[Doc, int | str]]:
    for document in documents:
        if document.doc is not None:
            yield document.doc, document.id
        else:
            yield from ((nlp.tokenizer(text), document.id) for _, text in pieces(document.text))


def _candidates(
    model: Model, lemma: str, batch: list[tuple[Doc, int | str]]
) -> Iterator[_Candidate]:
    tokens, inventory = model.analyser.read([doc for doc, _ in batch]), model.inventory
    _, targets = next(find_targets(model, tokens, Selection(lemmas=(lemma,)), view=EVERYTHING))
    predictions = model.predict(targets, View(modern=True))
    contexts = targets.contexts.take(predictions.readings[predictions.best])
    features = _LIKENESS.unit_features(contexts, {})
    assert isinstance(features, Sparse)
    texts = [doc.text for doc, _ in batch] if len(contexts) else []
    for row, ranked in enumerate(predictions.ranked(2)):
        first, last = contexts.first[row], max(contexts.last[row], contexts.particle[row])
        doc = tokens.docs[first]
        text, start, end = texts[doc], int(tokens.offsets[first]), int(tokens.ends[last])
        reach = _REACH if len(text) > _LONGEST_TEXT else len(text)
        left = int(tokens.offsets[max(first - reach, tokens.doc_starts[doc])])
        right = tokens.ends[min(last + reach, tokens.doc_starts[doc + 1] - 1)]
        (sense, best), (_, second) = [*ranked, (0, 0.0)][:2]
        word = inventory.lemmas[contexts.words[row]].replace("_", " ")
        where = text[start:end], text[left:right], start - left, end - left
        guess = "none" if predictions.declined[row] else inventory.keys[sense]
        suggestion = Suggestion(guess, "", *where, word, batch[doc][1])
        # Copies, or the pool would keep whole batches alive.
        yield _Candidate(best - second, suggestion, *(rows[row].copy() for rows in features))


def _varied(pool: list[_Candidate], count: int) -> list[Suggestion]:
    """Take the smallest margin in turn, counting against each its likeness to those taken."""
    keys, values = np.stack([each.keys for each in pool]), np.stack([each.values for each in pool])
    matrix = compact(Sparse(keys, values))[1]
    margins, likeness = np.array([each.margin for each in pool]), np.zeros(len(pool))
    picks = []
    for _ in range(min(count, len(pool))):
        best = int((margins + _VARIETY * likeness).argmin())
        picks.append(pool[best].suggestion)
        margins[best] = np.inf
        likeness = np.maximum(likeness, matrix @ matrix[[best]].toarray()[0])
    return picks
