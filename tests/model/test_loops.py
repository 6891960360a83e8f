"""The compiled loops give what plain Python and numpy do, whatever shares their batch."""

import numpy as np
import pytest
import spacy

from spacy_kernel_wsd.compiled import interpreted
from spacy_kernel_wsd.model.components.shared import _add_product
from spacy_kernel_wsd.model.opening import open_model


@pytest.mark.parametrize(("rows", "depth", "width"), [(0, 4, 4), (1, 3, 5), (11, 202, 128)])
def test_a_rows_product_is_the_same_in_any_place(rows, depth, width):
    random = np.random.default_rng(0)
    left = random.normal(size=(rows, depth)).astype("f").repeat(random.integers(1, 3, rows), 0)
    right, together = (
        random.normal(size=(depth, width)).astype("f"),
        np.ones((len(left), width), "f"),
    )
    alone = together.copy()
    _add_product(together, left, right)
    for row in range(len(left)):
        _add_product(alone[row : row + 1], left[row : row + 1], right)
    assert together == pytest.approx(1 + left @ right, abs=1e-4)
    assert np.array_equal(together, alone)


@pytest.mark.parametrize("text", ["axes", "gave up", "Ice-Creams", "U.S.", "", "zzzq"])
def test_words_are_found_alike_without_compiling(text):
    model = open_model("en")
    with interpreted():
        found = model.words(text, inflected=True)
    assert found == model.words(text, inflected=True)


def test_tagging_is_alike_without_compiling():
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd")
    with interpreted():
        found = nlp("He gave it up.")._.senses
    assert found == [
        each | {"score": pytest.approx(each["score"], abs=1e-4)}
        for each in nlp("He gave it up.")._.senses
    ]
    assert found
