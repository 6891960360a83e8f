"""The ready models, which distributions announce through the entry points `spacy_wsd_models`."""

from pathlib import Path

from .. import registry
from ..errors import ModelError

AUTO = "auto"
_DISTRIBUTIONS = {"en_contextual": "contextual"}
"""The folder that installs each of this project's further models."""


def is_ready(name: str) -> bool:
    """Whether a name is a ready model's, installed or not. Any other name is a folder."""
    return name in _DISTRIBUTIONS or name in registry.models


def ready_folder(name: str) -> Path:
    if name in registry.models:
        return Path(registry.models.get(name)())
    if name not in _DISTRIBUTIONS:
        raise ModelError(f"There is no ready model {name!r}. Install the package that has it.")
    raise ModelError(
        f"The model {name} is not installed. In a clone of spacy-kernel-wsd, run: "
        f"pip install ./{_DISTRIBUTIONS[name]}"
    )


def default_model(lang: str) -> str:
    if not is_ready(lang):
        raise ModelError(
            f"There is no ready model for the language {lang!r}. Use an English pipeline, or train "
            f"a model with: kernel-wsd train --lang {lang}"
        )
    return lang


def mismatch(lender: str) -> ModelError:
    return ModelError(f"It was built for another release of {lender}. Install both from one.")
