"""Which answers count towards the calibration error."""

from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.evaluation.breakdown import confidences
from spacy_kernel_wsd.model.layering import Answer


def test_only_answered_ambiguous_targets_count():
    instances = [Instance(id, ((0, 1),), ("x", "y")) for id in ("right", "wrong", "sole", "none")]
    answers = {
        "right": Answer("y", 0.75, "x", 3),
        "wrong": Answer("z", 0.5, "x", 3),
        "sole": Answer("x", 1.0, "x", 1),
    }
    probabilities, right = confidences(instances, answers)
    assert (probabilities.tolist(), right.tolist()) == ([0.75, 0.5], [1, 0])
