"""Makers of the resources that kernels name. Each is called once, with the training corpus."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from ...contexts.analyser import Analyser
from ...contexts.tokens import Tokens
from ...errors import DataError
from ...inventory.table import Inventory
from ...kernels.base import check_setting, resource
from ...model.catalogue import is_ready
from ...model.opening import open_model
from ...model.saving import storage
from ...parts import Part
from ...resources.domain_model import DomainModel
from ...shipped import WORDS
from ..privacy import without_names
from .glosses import gloss_counts
from .term_counts import count_terms, join_counts

_TOKENS_A_BATCH = 100_000


@dataclass(frozen=True)
class Corpus:
    """What resources may learn from. It has no labels."""

    tokens: Tokens
    inventory: Inventory
    analyser: Analyser
    unlabeled: Callable[[], Iterable[Doc]] = tuple
    """Opens the stream of further documents."""
    private: bool = False

    def batches(self) -> Iterator[Tokens]:
        yield self.tokens
        for batch in minibatch_by_words(self.unlabeled(), _TOKENS_A_BATCH):
            tokens = self.analyser.read(batch)
            yield without_names(tokens) if self.private else tokens


Maker = Callable[[Corpus], Any]


@dataclass(frozen=True)
class SvdDomains:
    """A domain model by latent semantic analysis: D = V √Σ, with rows of unit length."""

    dimensions: int = 50
    """k. With 0, the model holds only each term's IDF."""
    piece: int = 200
    """Texts are cut into documents of this many tokens."""
    glosses: bool = False
    """Whether each synset's gloss, joined with its neighbours', is a document too."""
    min_documents: int = 2
    max_terms: int = 100_000
    levels: int = 127

    def __post_init__(self) -> None:
        check_setting(0 <= self.dimensions <= 2000, "dimensions is 0 to 2000", self.dimensions)
        check_setting(self.piece > 0, "piece is above 0", self.piece)

    def __call__(self, corpus: Corpus) -> DomainModel:
        counts = count_terms(corpus.batches(), self.piece)
        if corpus.private:
            # A text that is given twice would make each of its words look common.
            marks = counts.matrix @ np.random.default_rng(0).random(len(counts.terms))
            counts = counts._replace(matrix=counts.matrix[np.sort(np.unique(marks, True)[1])])
        if self.glosses:
            glosses = gloss_counts(corpus.inventory, corpus.analyser, with_examples=True)
            counts = join_counts([counts, glosses])
        language, spread = corpus.analyser.language, counts.matrix.minimum(1).sum(axis=0)
        if not len(spread):
            raise DataError("The texts hold no words. Give examples with some context.")
        commonest = np.argsort(-spread, kind="stable")[: self.max_terms]
        kept = np.sort(commonest[spread[commonest] >= min(self.min_documents, spread.max())])
        terms, documents = counts.terms[kept], counts.matrix.shape[0]
        idf = np.log((documents + 1) / spread[kept]).astype(np.float32)
        stops = np.isin(terms, np.fromiter(map(language.term, language.function_words), np.uint64))
        vectors = np.zeros((len(terms), self.dimensions), np.float32)
        if rank := min(self.dimensions, len(terms), documents):
            # Function words shape the space hardly at all, but soft matching needs their vectors.
            matrix = weigh_documents(counts.matrix[:, kept], idf * np.where(stops, 0.01, 1))
            _, singular, right = randomized_svd(matrix, rank, n_iter=4, random_state=0)
            vectors[:, :rank] = right.T * np.sqrt(singular)
        return DomainModel.build(terms, idf * ~stops, vectors, self.levels)


def weigh_documents(matrix: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Log term frequency times IDF, in rows of unit length."""
    return normalize(matrix.log1p() @ sparse.diags_array(idf.astype(np.float32)))


@dataclass(frozen=True)
class TableDomains:
    """A hand-made domain model: for each term, its relevance to each domain, and equal IDF."""

    table: dict[str, list[float]]

    def __call__(self, corpus: Corpus) -> DomainModel:
        widths = {len(row) for row in self.table.values()}
        check_setting(len(widths) == 1, "All rows of the table have one length", sorted(widths))
        rows = {corpus.analyser.language.term(term): row for term, row in self.table.items()}
        terms, matrix = np.array(list(rows), np.uint64), np.array(list(rows.values()), float)
        return DomainModel.build(terms, np.ones(len(terms)), matrix)


@dataclass(frozen=True)
class Borrowed:
    """A resource of a ready model. A domain model may be cut to its first `dimensions`."""

    model: str = "en"
    name: str = "domain"
    dimensions: int | None = None

    def __call__(self, corpus: Corpus) -> Any:
        check_setting(is_ready(self.model), "model is a ready one, such as en", self.model)
        found = resource(open_model(self.model).resources, self.name, Part)
        if self.dimensions is None:
            return found
        cut = DomainModel.build(found.terms, found.idf, found.vectors.values[:, : self.dimensions])
        return replace(cut, notice=found.notice)


@dataclass(frozen=True)
class WordVectors:
    """The package's domain model of English words, which is distilled from sentence encoders."""

    def __call__(self, corpus: Corpus) -> DomainModel:
        return storage.load(WORDS, mapped=True)
