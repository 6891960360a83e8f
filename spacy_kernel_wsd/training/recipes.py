"""Recipes from the `[initialize.components.kernel_wsd]` block of a config."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import spacy

from ..errors import ConfigError, WsdError
from ..kernels.bags import Domain
from ..model.catalogue import LANGUAGES, is_installed
from .fit import Recipe
from .own.typical import GENERAL, NEARBY
from .resources.domains import Borrowed
from .sources import Sources

_PACKAGED = Path(__file__).parent.parent / "configs"
_BLOCK = "initialize.components.kernel_wsd"
_SOURCES = {each.name for each in fields(Sources)}


def default_recipe(lang: str) -> Recipe:
    own = _PACKAGED / f"own_{lang}.cfg"
    recipe = load_recipe(own if own.exists() else _PACKAGED / "own.cfg")
    return _with_general(recipe, lang) if lang in LANGUAGES and is_installed(lang) else recipe


def _with_general(recipe: Recipe, lang: str) -> Recipe:
    """With the domain model of the language's ready model, beside that of the user's texts."""
    kernels: dict[str, Any] = {
        "general topic": Domain(window=100, domain=GENERAL),
        NEARBY: Domain(window=20, decay=0.85, domain=GENERAL),
    }
    learners: dict[str, Any] = dict(recipe.learners)
    for name, weights in (("experts", (1.0, 1.0)), ("definitions", (4.0, 3.5))):
        further = dict(zip(kernels, weights, strict=True))
        learners[name] = replace(learners[name], kernels=learners[name].kernels | further)
    resources = recipe.resources | {GENERAL: Borrowed(lang, "linked", dimensions=128)}
    kernels = recipe.kernels | kernels
    return replace(recipe, kernels=kernels, learners=learners, resources=resources, rivals=[NEARBY])


def recipe_from(settings: dict[str, Any], nlp: spacy.Language, component: str) -> Recipe:
    """From the arguments of `initialize`. With no learners, the rest change the default recipe."""
    given = {name: value for name, value in settings.items() if value is not None}
    block = nlp.config.interpolate()["initialize"]["components"].get(component, {})
    for section in given.keys() & {"kernels", "learners", "resources"}:
        # spaCy's validation flattens what it has built to dicts, so those are built again.
        written = block.get(section) or {}
        given[section] = {
            name: _resolve(each if _is_call(each) else written.get(name, each))
            if isinstance(each, dict)
            else each
            for name, each in given[section].items()
        }
    if "learners" in given:
        return Recipe(given.pop("kernels", {}), **given)
    recipe = default_recipe(nlp.lang or "xx")
    if "kernels" in given:
        experts: Any = recipe.learners["experts"]
        given["learners"] = {"experts": replace(experts, kernels=None)}
        given["rivals"] = ()
    return replace(recipe, **given)


def load_recipe(path: Path | str) -> Recipe:
    """A config's kernels, learners, resources and folds. The files that it names are ignored."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        config = spacy.util.load_config_from_str(text, interpolate=True)
        block = spacy.util.dot_to_object(config, _BLOCK)
        settings = {name: value for name, value in block.items() if name not in _SOURCES}
        return Recipe(**{"kernels": {}} | _resolve(settings))
    except WsdError as error:
        raise ConfigError(f"{path}: {error}") from None
    except Exception as error:  # spaCy raises many kinds for a bad config.
        raise ConfigError(
            f"{path}: cannot read a recipe from [{_BLOCK}]. It needs `learners`, and may have "
            f"`kernels`, `resources`, `folds` and `rounds`. {type(error).__name__}: {error}"
        ) from None


def _is_call(block: dict) -> bool:
    return any(key.startswith("@") for key in block)


def _resolve(block: dict) -> Any:
    return spacy.registry.resolve({"block": block})["block"]
