"""Fit a model from Docs and the settings under `[initialize.components.kernel_wsd]`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..contexts.analyser import Analyser
from ..corpora.examples import read_senses
from ..corpora.pieces import pieces
from ..corpora.streams import read_documents
from ..errors import DataError
from ..learners.own_senses import own_material
from ..learners.training import Recipe, Trained, borrowed_material, train, wordnet_material
from ..model import storage
from ..model.built_in import BUILT_IN, built_in_folder
from ..model.opening import open_model
from .recipes import default_recipe

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sources:
    """What a model is made from, besides the labelled Docs."""

    inventory: str | None = None
    """A WordNet folder or zip, a built-in model whose inventory to use, or None for own labels."""
    illustrations: str | None = None
    """A DocBin of a dictionary's example sentences."""
    senses: str | None = None
    unlabeled: str | None = None
    base: str | None = None


def fit(docs: Sequence[Doc], nlp: Language, recipe: Recipe | None, sources: Sources) -> Trained:
    lang = nlp.lang or "xx"
    recipe = recipe or default_recipe(lang)
    unlabeled = partial(unlabeled_docs, sources.unlabeled, nlp)
    if sources.inventory is None:
        definitions = read_senses(Path(sources.senses)) if sources.senses else []
        base = open_model(sources.base) if sources.base else None
        analyser = base.analyser if base else analyser_for(lang)
        trained = train(own_material(docs, definitions, analyser, base), recipe, unlabeled)
        return trained._replace(model=replace(trained.model, base=base))
    illustrations = []
    if sources.illustrations:
        illustrations = list(DocBin().from_disk(sources.illustrations).get_docs(nlp.vocab))
    if sources.inventory in BUILT_IN:
        material = borrowed_material(open_model(sources.inventory), docs, illustrations)
    else:
        material = wordnet_material(Path(sources.inventory), docs, illustrations)
    return train(material, recipe, unlabeled)


def analyser_for(lang: str) -> Analyser:
    """English has the shipped tagger and morphology; other languages have only their pipeline."""
    return storage.load(built_in_folder("en"), "analyser") if lang == "en" else Analyser(lang)


def unlabeled_docs(path: str | None, nlp: Language) -> Iterator[Doc]:
    """A corpus, only tokenised, since a whole pipeline would take many times as long."""

    def refuse(error: DataError) -> None:
        raise error

    for document in read_documents([Path(path)] if path else [], refuse):
        if document.doc is not None:
            yield document.doc
        else:
            yield from (nlp.tokenizer(piece) for _, piece in pieces(document.text))
