"""The ready models, which distributions announce through the entry points `spacy_wsd_models`."""

from pathlib import Path

from .. import registry
from ..errors import ModelError

AUTO = "auto"
LANGUAGES = "es", "ca", "it", "fr", "de", "pt", "nl", "pl"
MULTILINGUAL = "xx_contextual"
CONTEXTUAL = {lang: f"{lang}_contextual" for lang in LANGUAGES}
_DISTRIBUTIONS = (
    {"en_contextual": "./contextual", MULTILINGUAL: "./multilingual"}
    | dict.fromkeys(LANGUAGES, "./languages")
    | dict.fromkeys(CONTEXTUAL.values(), "./languages ./multilingual")
)
"""The folders that install each of this project's further models."""


def is_installed(name: str) -> bool:
    return name in registry.models


def is_ready(name: str) -> bool:
    """Whether a name is a ready model's, installed or not. Any other name is a folder."""
    # A user's own model may well be in a folder that is named for its language.
    return is_installed(name) or name in _DISTRIBUTIONS and not Path(name).is_dir()


def ready_folder(name: str) -> Path:
    if is_installed(name):
        return Path(registry.models.get(name)())
    if name not in _DISTRIBUTIONS:
        raise ModelError(f"There is no ready model {name!r}. Install the package that has it.")
    raise ModelError(
        f"The model {name} is not installed. In a clone of spacy-kernel-wsd, run: "
        f"pip install {_DISTRIBUTIONS[name]}"
    )


def default_model(lang: str) -> str:
    if not is_installed(lang) and lang not in _DISTRIBUTIONS:
        raise ModelError(
            f"There is no ready model for the language {lang!r}. Train one from a wordnet, a "
            f"dictionary or your own examples with: kernel-wsd train --lang {lang} "
            f"[--base {MULTILINGUAL}]"
        )
    ready_folder(lang)
    return lang


def model_for(name: str, lang: str) -> str:
    """The model that a name stands for in a pipeline of some language."""
    if name == AUTO:
        return default_model(lang)
    return CONTEXTUAL.get(lang, name) if name == MULTILINGUAL else name


def only_a_base() -> ModelError:
    return ModelError(
        f"{MULTILINGUAL} has no senses of its own. Use {', '.join(CONTEXTUAL.values())} or "
        "en_contextual, or give it a dictionary: kernel-wsd train --senses DICTIONARY --lang LANG "
        f"--base {MULTILINGUAL} --output DIR"
    )


def mismatch(lender: str) -> ModelError:
    return ModelError(f"It was built for another release of {lender}. Install both from one.")
