"""Run a pipeline on a test set."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from ..contexts.labelled import Instance, LabelledText
from ..model.layering import Answer
from ..pipeline.loading import component_of
from .answering import given_answers, raw_answers, tag_raw
from .breakdown import break_down, multiword_scores


class Run(NamedTuple):
    instances: list[Instance]
    answers: dict[str, Answer]
    results: dict[str, Any] | None
    """None where the data has no gold senses."""


def run_test_set(
    nlp: Language,
    texts: Sequence[LabelledText],
    raw: bool = False,
    sensemap: Mapping[str, str] | None = None,
) -> Run:
    instances, extra = [each for text in texts for each in text.instances], {}
    if raw:
        docs = tag_raw(nlp, texts)
        answers = raw_answers(texts, docs)
        if all(text.complete for text in texts):
            extra["multiwords"] = multiword_scores(texts, docs)
    else:
        answers = given_answers(nlp, texts)
    if not any(each.senses for each in instances):
        return Run(instances, answers, None)
    model = component_of(nlp).sense_model
    return Run(instances, answers, break_down(instances, answers, model, sensemap) | extra)
