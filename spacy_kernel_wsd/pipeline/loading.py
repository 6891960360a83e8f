"""A pipeline with the component in it, from the names that the commands take."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import ConfigError
from ..model.catalogue import is_ready, model_for
from ..model.opening import model_folder, open_model
from .component import KernelWsd


def load_pipeline(model: str, pipeline: str | None = None, **settings: Any) -> Language:
    """Without `pipeline`, a trained model gets the one that it was saved in, and others a blank."""
    upstream = load_upstream(pipeline) if pipeline else None
    model = model_for(model, upstream.lang or "xx" if upstream else "en")
    sense_model = open_model(model)
    saved_in = None if is_ready(model) else model_folder(Path(model)).parent
    if pipeline is None and saved_in and (saved_in / "config.cfg").exists():
        pipeline = str(saved_in)
    nlp = upstream or load_upstream(pipeline or f"blank:{sense_model.analyser.lang}")
    nlp.add_pipe("kernel_wsd", config={"model": None, **settings})
    component_of(nlp).sense_model = sense_model
    return nlp


def load_upstream(name: str) -> Language:
    """A spaCy pipeline, or `blank:LANG`, without any sense component that it has."""
    try:
        return spacy.load(name, exclude=_sense_components(Path(name)))
    except (OSError, ImportError, ValueError, KeyError) as error:
        cure = "Install it (python -m spacy download NAME), or give a folder or blank:LANG"
        if name.startswith("blank:") and spacy_has(name.removeprefix("blank:")):
            cure = "Install the package that cuts this language into words"
        elif name.startswith("blank:"):
            cure = "Give one of spaCy's language codes, such as es, or xx for any other"
        raise ConfigError(
            f"Cannot load the spaCy pipeline {name!r}. {cure}. spaCy says: {error}"
        ) from None


def spacy_has(lang: str) -> bool:
    try:
        return bool(spacy.util.get_lang_class(lang))
    except ImportError:
        return False


def component_of(nlp: Language) -> KernelWsd:
    return next(pipe for _, pipe in nlp.pipeline if isinstance(pipe, KernelWsd))


def _sense_components(folder: Path) -> list[str]:
    if not (folder / "config.cfg").is_file():
        return ["kernel_wsd"]
    components = spacy.util.load_config(folder / "config.cfg")["components"]
    return [name for name, block in components.items() if block.get("factory") == "kernel_wsd"]
