"""The scorer that `spacy train` and `spacy evaluate` use."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example

from ..corpora.docs import instances_of
from .answering import token_at
from .scoring import score


def make_scorer() -> Callable:
    return score_examples


def score_examples(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    gold, answers = {}, {}
    for number, example in enumerate(examples):
        for instance in instances_of(example.reference):
            gold[number, instance.id] = instance.senses
            if (token := token_at(example.predicted, instance)) is not None:
                answers[number, instance.id] = token._.sense
    scores = score(gold, answers)
    return {f"sense_{name}": getattr(scores, name) if scores.total else None for name in "prf"}
