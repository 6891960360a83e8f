"""The scorer that `spacy train` and `spacy evaluate` use."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..corpora.docs import instances_of
from ..corpora.labelled import Instance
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
                if token := token_at(example.predicted, instance):
                    if token._.sense is not None:
                        answers[name] = token._.sense
    if not gold:
        return dict.fromkeys(("sense_p", "sense_r", "sense_f"))
    scores = score(gold, answers)
    return {"sense_p": scores.p, "sense_r": scores.r, "sense_f": scores.f}


def token_at(doc: Doc, instance: Instance) -> Any:
    """The token at an instance's first character, since tokenisations may differ."""
    start = instance.parts[0][0]
    span = doc.char_span(start, start + 1, alignment_mode="expand")
    return span[0] if span else None
