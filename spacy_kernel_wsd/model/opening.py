"""Open a model by its name or folder."""

from functools import cache
from pathlib import Path

from ..errors import ModelError
from . import storage
from .catalogue import BUILT_IN, built_in_folder
from .model import Model


def open_model(name: str) -> Model:
    return _built_in(name) if name in BUILT_IN else read_model(model_folder(Path(name)))


def read_model(folder: Path) -> Model:
    model = storage.load(folder)
    if not isinstance(model, Model):
        raise ModelError(f"{folder} holds only a part of a model. Train it anew.")
    return model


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
            f"There is no model in {path}. Give {', '.join(BUILT_IN)}, or a folder written by "
            "`kernel-wsd train` or `spacy train`. A spaCy pipeline goes in --pipeline."
        )
    return found[0].parent


@cache
def _built_in(name: str) -> Model:
    # Models are immutable, so pipelines can share one.
    return read_model(built_in_folder(name))
