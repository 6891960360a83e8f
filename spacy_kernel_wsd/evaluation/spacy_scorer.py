"""The scorer that `spacy train` and `spacy evaluate` use."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example

from ..inventory.layered import LayeredInventory


def make_scorer() -> Callable:
    return score_examples


def score_examples(
    examples: Iterable[Example], groups: LayeredInventory | None = None, **_: Any
) -> dict[str, float | None]:
    """`groups` is the inventory of a component whose grain is coarse."""
    # Every pipeline makes its scorer, and few call it.
    from ..corpora.docs import instances_of
    from .answering import token_at, with_heads
    from .scoring import score

    gold, answers = {}, {}
    for number, example in enumerate(examples):
        for instance in instances_of(example.reference):
            instance = instance if groups is None else with_heads(instance, groups)
            gold[number, instance.id] = instance.senses
            if (token := token_at(example.predicted, instance)) is not None:
                answers[number, instance.id] = token._.sense
    scores = score(gold, answers)
    return {f"sense_{name}": getattr(scores, name) if scores.total else None for name in "prf"}
