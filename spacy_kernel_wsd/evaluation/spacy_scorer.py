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
            if instance.senses:
                name = f"{number} {instance.id}"
                gold[name] = instance.senses
                token = token_at(example.predicted, instance)
                if token is not None and token._.sense is not None:
                    answers[name] = token._.sense
    if not gold:
        return dict.fromkeys(("sense_p", "sense_r", "sense_f"))
    scores = score(gold, answers)
    return {"sense_p": scores.p, "sense_r": scores.r, "sense_f": scores.f}
