"""Scores on a test set, whole and in parts, beside the first-sense baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..contexts.labelled import NONES, Instance, LabelledText
from ..inventory.keys import canonical_synset_id, key_word
from ..inventory.pos import PARTS_OF_SPEECH
from ..inventory.table import Inventory
from ..model.layering import Answer
from ..model.model import Model
from ..model.opening import wordnet
from ..pipeline.loading import component_of
from ..pipeline.reading import expressions
from .answering import given_answers, raw_answers, tag_raw, with_heads
from .scoring import calibration_error, score


class Run(NamedTuple):
    instances: list[Instance]
    answers: dict[str, Answer]
    results: dict[str, Any] | None
    """`p`, `r` and `f` of the instances that have a gold sense, if any do, and of their parts."""


def run_test_set(
    nlp: Language,
    texts: Sequence[LabelledText],
    raw: bool = False,
    sensemap: Mapping[str, str] | None = None,
) -> Run:
    component = component_of(nlp)
    model, coarse = component.sense_model, component.settings.view.coarse
    docs = tag_raw(nlp, texts) if raw else []
    answers = raw_answers(texts, docs, coarse) if raw else given_answers(nlp, texts)
    inventory = model.layers[-1].inventory
    instances = [_with_keys(each, inventory) for text in texts for each in text.instances]
    # As in training, these labels say that an example has none of a user's senses.
    nones = {name for name in NONES if name not in component.inventory}
    instances = [
        replace(each, senses=tuple(x for x in each.senses if x.casefold() not in nones))
        for each in instances
    ]
    if coarse:
        instances = [with_heads(each, component.inventory) for each in instances]
    if not (labelled := [each for each in instances if each.senses]):
        return Run(instances, answers, None)
    chosen = {name: each.sense for name, each in answers.items()}
    firsts = {name: each.first_sense for name, each in answers.items()}

    def measure(part: Sequence[Instance], groups: Mapping[str, str] | None = None) -> dict:
        gold = {each.id: each.senses for each in part}
        baseline = score(gold, firsts, groups).f
        return score(gold, chosen, groups)._asdict() | {"first_sense_f": baseline}

    parts = {pos: [each for each in labelled if _pos(each) == pos] for pos in PARTS_OF_SPEECH[:-1]}
    seen = _seen_senses(model)
    parts["unseen senses"] = [
        each
        for each in labelled
        if not any(sense in seen and each.lemma in seen[sense] for sense in each.senses)
    ]
    parts["not the first sense"] = [
        each for each in labelled if each.id in firsts and firsts[each.id] not in each.senses
    ]
    rows = {name: measure(part) for name, part in parts.items() if part}
    keys = {*chosen.values(), *firsts.values(), *(key for each in labelled for key in each.senses)}
    if not coarse and (supersenses := _supersenses(model, keys)):
        rows["supersenses"] = measure(labelled, supersenses)
    if sensemap:
        rows["coarse"] = measure(labelled, sensemap)
    error = calibration_error(*confidences(labelled, answers))
    results = measure(labelled) | {"calibration_error": error, "parts": rows}
    if raw and all(text.complete for text in texts):
        results["multiwords"] = multiword_scores(texts, docs)
    return Run(instances, answers, results)


def _with_keys(instance: Instance, inventory: Inventory) -> Instance:
    """A synset's id, or a WordNet key for another wordnet, stands for all that synset's keys."""
    labels = [each for each in instance.senses if each not in inventory]
    ids = [each for each in labels if canonical_synset_id(each)]
    if not inventory.is_wordnet:
        known = (each for each in labels if key_word(each)[1] and each in wordnet())
        ids += [wordnet()[each].synset_id or "" for each in known]
    keys = [x.key for id in ids if inventory.synset_row(id) >= 0 for x in inventory.synset(id)]
    return replace(instance, senses=(*keys, *instance.senses)) if keys else instance


def confidences(
    instances: Sequence[Instance], answers: Mapping[str, Answer]
) -> tuple[np.ndarray, np.ndarray]:
    """For the ambiguous targets: each answer's probability, and whether it is right."""
    pairs = ((answers[each.id], each.senses) for each in instances if each.id in answers)
    rows = [(each.probability, each.sense in gold) for each, gold in pairs if each.choices > 1]
    probabilities, right = np.array(rows).reshape(-1, 2).T
    return probabilities, right


def multiword_scores(texts: Sequence[LabelledText], docs: Sequence[Doc]) -> dict[str, float]:
    """How well multiwords are found in texts that mark them all: by their start and lemma."""
    gold: set[tuple] = set()
    found: set[tuple] = set()
    for number, (text, doc) in enumerate(zip(texts, docs, strict=True)):
        gold |= {(number, each.parts[0][0], each.lemma) for each in text.instances}
        found |= {(number, each.parts[0][0], each.info.lemma) for each in expressions(doc)}
    gold, found = (
        {(*place, lemma.replace("-", "_")) for *place, lemma in side if {"_", "-"} & set(lemma)}
        for side in (gold, found)
    )
    hits = len(gold & found)
    return {"p": hits / max(len(found), 1), "r": hits / max(len(gold), 1), "total": len(gold)}


def format_table(results: Mapping[str, Any]) -> str:
    lines = [f"{'':20}{'instances':>10}{'P':>7}{'R':>7}{'F1':>7}{'first sense':>13}"]
    for name, row in {"all": results, **results["parts"]}.items():
        figures = "".join(f"{100 * row[measure]:7.1f}" for measure in "prf")
        lines.append(f"{name:20}{row['total']:10}{figures}{100 * row['first_sense_f']:13.1f}")
    lines.append(f"Calibration error on ambiguous targets: {results['calibration_error']:.3f}")
    if found := results.get("multiwords"):
        lines.append(f"Multiwords found: P {100 * found['p']:.1f}, R {100 * found['r']:.1f}")
    return "\n".join(lines)


def _pos(instance: Instance) -> str:
    return instance.pos or key_word(instance.senses[0])[1]


def _seen_senses(model: Model) -> dict[str, set[str]]:
    """The lemmas with which each label was seen, since words may share a label; and ""."""
    seen: dict[str, set[str]] = {}
    for layer in model.layers:
        for row in () if layer.seen is None else layer.seen.nonzero()[0].tolist():
            lemma = layer.inventory.lemmas[layer.inventory.sense_words[row]]
            seen.setdefault(layer.inventory.keys[row], {""}).add(lemma)
    return seen


def _supersenses(model: Model, keys: set[str]) -> dict[str, str]:
    inventory = model.layers[-1].inventory
    kinds = {key: inventory[key].supersense for key in keys if key in inventory}
    return {key: kind for key, kind in kinds.items() if kind}
