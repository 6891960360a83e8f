"""Fit a model from Docs and the settings under `[initialize.components.kernel_wsd]`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..contexts.analyser import Analyser
from ..corpora.senseval.lexical_sample import read_lexical_sample
from ..dictionaries.senses_table import read_senses
from ..errors import ConfigError, DataError
from ..files.markup import opening_tags
from ..files.pieces import pieces
from ..files.streams import Layout, read_documents
from ..model import storage
from ..model.catalogue import BUILT_IN, built_in_folder
from ..model.model import Model
from ..model.opening import open_model
from .fit import Recipe, Trained, borrowed_material, train, wordnet_material
from .own.layers import train_own
from .recipes import default_recipe

_STEM = 5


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
        analyser = own_analyser(lang, base)
        model, lessons = train_own(docs, definitions, analyser, base, recipe, unlabeled)
        return Trained(model, lessons[0].held_out)
    if sources.senses or sources.base:
        raise ConfigError("`senses` and `base` are for your own labels. Set inventory = null.")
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


def own_analyser(lang: str, base: Model | None) -> Analyser:
    if base:
        return base.analyser
    return analyser_for(lang) if lang == "en" else Analyser(lang, stem=_STEM)


def unlabeled_docs(path: Path | str | None, nlp: Language) -> Iterator[Doc]:
    """A corpus, only tokenised, since a whole pipeline would take many times as long."""
    if path is None:
        return
    path = Path(path)
    if path.suffix.lower() == ".xml" and "lexelt" in opening_tags(path):
        texts = (each.text for each in read_lexical_sample(path))
    else:
        texts = (each.text for each in read_documents([path], refuse_record, Layout(split="line")))
    yield from (nlp.tokenizer(piece) for text in texts for _, piece in pieces(text))


def refuse_record(error: DataError) -> None:
    raise error
