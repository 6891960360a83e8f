"""Fit a model from Docs and the settings under `[initialize.components.kernel_wsd]`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..errors import ConfigError
from ..learners.training import Recipe, Trained, borrowed_material, train, wordnet_material
from ..model.built_in import BUILT_IN
from ..model.opening import open_model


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
    if sources.inventory is None or recipe is None:
        raise ConfigError("Own senses are not built yet.")
    illustrations = []
    if sources.illustrations:
        illustrations = list(DocBin().from_disk(sources.illustrations).get_docs(nlp.vocab))
    if sources.inventory in BUILT_IN:
        material = borrowed_material(open_model(sources.inventory), docs, illustrations)
    else:
        material = wordnet_material(Path(sources.inventory), docs, illustrations)
    return train(material, recipe)
