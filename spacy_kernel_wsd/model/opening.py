"""Open a model by its name or folder."""

import threading
from functools import cache
from pathlib import Path

from ..errors import ModelError
from ..inventory.table import Inventory
from .catalogue import LANGUAGES, default_model, is_ready, ready_folder
from .model import Model
from .saving import storage

# Threads that all ask at once wait for one load.
OPENING = threading.RLock()


def open_model(name: str) -> Model:
    with OPENING:
        return _ready(name) if is_ready(name) else read_model(model_folder(Path(name)))


def read_model(folder: Path, mapped: bool = False) -> Model:
    model = storage.load(folder, mapped)
    if not isinstance(model, Model):
        raise ModelError(f"{folder} holds only a part of a model. Train it anew.")
    return model


@cache
def wordnet(lang: str = "en") -> Inventory:
    return open_model(default_model(lang)).inventory


def pipeline_folder(path: Path) -> Path:
    """A saved pipeline, which `spacy train` puts one folder down."""
    runs = (path / "model-best", path / "model-last")
    return next((run for run in runs if run.is_dir()), path)


def model_folder(path: Path) -> Path:
    """The model's own folder, given that or a saved pipeline."""
    if (path / storage.DESCRIPTION).exists():
        return path
    found = sorted(pipeline_folder(path).glob(f"*/{storage.DESCRIPTION}"))
    if len(found) > 1:
        names = " or ".join(str(file.parent) for file in found)
        raise ModelError(f"{path} holds several models. Name one: {names}.")
    if not found:
        raise ModelError(
            f"There is no model in {path}. Give a ready model (en, en_contextual, "
            f"{', '.join(LANGUAGES)}, or es_contextual and the like), or a folder written by "
            "`kernel-wsd train` or `spacy train`. A spaCy pipeline goes in --pipeline."
        )
    return found[0].parent


@cache
def _ready(name: str) -> Model:
    # Models are immutable, so pipelines can share one.
    return read_model(model_folder(ready_folder(name)), mapped=True)
