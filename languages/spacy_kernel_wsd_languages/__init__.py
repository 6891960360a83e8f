"""The files of spacy-kernel-wsd's models for eight languages, as entry points announce them."""

from functools import partial
from pathlib import Path
from types import SimpleNamespace


def _inventory(lang: str) -> object:
    from spacy_kernel_wsd.model.opening import wordnet

    return wordnet(lang)


_MODELS = list((Path(__file__).parent / "models").iterdir())
folders = SimpleNamespace(**{each.name: partial(Path, each) for each in _MODELS})
inventories = SimpleNamespace(**{each.name: partial(_inventory, each.name) for each in _MODELS})
