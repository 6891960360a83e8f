"""What a base model adds to the recipe for a user's own senses."""

from dataclasses import replace
from typing import Any

from ...kernels.base import FeatureKernel
from ...kernels.contextual import Contextual
from ...model.model import Model
from ...resources.synset_vectors import SynsetVectors
from ..components.matching import Matcher
from ..experts.definitions import Definitions
from ..experts.learner import ExpertLearner
from ..fit import Recipe
from ..spaces.learners import Likeness, Meanings
from ..spaces.rivals import matching_of
from ..wordnets.links import ENCODER, LINKS, Links
from .typical import NEARBY, Typical

_PREFIX = "base "
# What a base's kernels weigh together, as a share of the recipe's own.
_ENCODER_SHARE = 0.7
_OTHER_SHARE = 0.2
# Beside an encoder: its weight, and the factors on the other ways of reading definitions.
_MATCHING, _WORDS, _MEANINGS = 15.0, 0.75, 0.9
# In a language's whole dictionary, a definition that is like many others is a common sense's.
_IN_A_LANGUAGE: dict[str, Any] = {"weight": 18.0, "contrast": -0.5}
_LIKENESS = {"usual": 0.6, "weight": 10.0}


def with_base(recipe: Recipe, base: Model) -> Recipe:
    recipe, matching = _with_kernels_of(base, recipe), matching_of(base)
    if not matching:
        return recipe
    kernel, learners = _PREFIX + matching.kernel, dict(recipe.learners)
    expansions = any(isinstance(x, Definitions) and x.expansions for x in learners.values())
    for name, learner in recipe.learners.items():
        if isinstance(learner, Definitions | Meanings):
            factor = _WORDS if isinstance(learner, Definitions) else _MEANINGS
            learners[name] = replace(learner, weight=learner.weight * factor)
            learners[ENCODER] = Matcher(kernel, expansions=expansions, weight=_MATCHING)
        elif isinstance(learner, Likeness):
            learners[name] = replace(learner, kernel=kernel, **_LIKENESS)
    if ENCODER in learners and any(isinstance(each, Typical) for each in learners.values()):
        learners[ENCODER] = Matcher(kernel, **_IN_A_LANGUAGE)
    if isinstance(links := learners.get(LINKS), Links):
        learners = links.beside_encoder(learners, kernel, matching)
    # Only some encoders have the vectors of a word's other meanings.
    is_linked = NEARBY in recipe.rivals and isinstance(matching.vectors, SynsetVectors)
    has_rivals = is_linked or base.layers[-1].inventory.is_wordnet
    rivals = [*recipe.rivals, kernel] if has_rivals else recipe.rivals
    return replace(recipe, learners=learners, rivals=recipe.rivals and rivals)


def _with_kernels_of(base: Model, recipe: Recipe) -> Recipe:
    """The recipe, with the base's kernels and their resources under names that cannot clash."""
    bottom = base.layers[-1]
    kernels: dict[str, Any] = {}
    resources: dict[str, Any] = {}
    for name, kernel in bottom.kernels.items():
        if isinstance(kernel, FeatureKernel):
            named = {key: value for key, value in vars(kernel).items() if isinstance(value, str)}
            used = {key: value for key, value in named.items() if value in bottom.resources}
            renamed = {key: _PREFIX + value for key, value in used.items()}
            kernels[_PREFIX + name] = replace(kernel, **renamed)  # type: ignore[type-var]
            for each in used.values():
                resources[_PREFIX + each] = lambda corpus, made=bottom.resources[each]: made
    encoders = [name for name, kernel in kernels.items() if isinstance(kernel, Contextual)]
    others = [name for name in kernels if name not in encoders]
    shares = {name: _ENCODER_SHARE / len(encoders) for name in encoders}
    shares |= {name: _OTHER_SHARE / len(others) for name in others}
    learners = dict(recipe.learners)
    for name, learner in learners.items():
        if isinstance(learner, ExpertLearner):
            weights = learner.kernels or dict.fromkeys(recipe.kernels, 1.0)
            added = {each: share * sum(weights.values()) for each, share in shares.items()}
            learners[name] = replace(learner, kernels=weights | added)
    kernels, resources = recipe.kernels | kernels, recipe.resources | resources
    return replace(recipe, kernels=kernels, learners=learners, resources=resources)
