"""Recipes from the `[initialize.components.kernel_wsd]` block of a config."""

from pathlib import Path

import spacy

from ..errors import ConfigError, WsdError
from .fit import Recipe

_PACKAGED = Path(__file__).parent.parent / "configs"
_BLOCK = "initialize.components.kernel_wsd"
_SOURCES = {"inventory", "illustrations", "senses", "unlabeled", "base"}


def default_recipe(lang: str) -> Recipe:
    return load_recipe(_PACKAGED / ("own_en.cfg" if lang == "en" else "own.cfg"))


def recipe_in(config: dict, component: str) -> Recipe:
    block = config["initialize"]["components"][component]
    settings = {name: value for name, value in block.items() if name not in _SOURCES}
    return Recipe(**{"kernels": {}} | spacy.registry.resolve({"recipe": settings})["recipe"])


def load_recipe(path: Path | str) -> Recipe:
    """A config's kernels, learners, resources and folds. The files that it names are ignored."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        return recipe_in(spacy.util.load_config_from_str(text, interpolate=True), "kernel_wsd")
    except WsdError as error:
        raise ConfigError(f"{path}: {error}") from None
    except Exception as error:  # spaCy raises many kinds for a bad config.
        raise ConfigError(
            f"{path}: cannot read a recipe from [{_BLOCK}]. It needs `learners`, and may have "
            f"`kernels`, `resources`, `folds` and `rounds`. {type(error).__name__}: {error}"
        ) from None
