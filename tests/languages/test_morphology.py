"""The bases of English forms, in a word list with made-up counts."""

import pytest

from spacy_kernel_wsd.languages.english.morphology import Morphology

COUNTS = {
    "NOUN": {"bos": 1, "boss": 5, "fly": 3, "ax": 1, "axis": 4},
    "VERB": {"hope": 9, "hop": 2, "singe": 1, "sing": 8, "fly": 6},
    "ADJ": {"late": 2},
}
MORPHOLOGY = Morphology.build(
    {(lemma, pos): count for pos, row in COUNTS.items() for lemma, count in row.items()},
    {"NOUN": {"axes": ["ax", "axis"]}, "VERB": {"flew": ["fly"]}, "ADJ": {}, "ADV": {}},
)


@pytest.mark.parametrize(
    ("form", "bases"),
    [
        ("hoping", ["", "hope", "", ""]),
        ("singing", ["", "sing", "", ""]),
        ("flies", ["fly", "fly", "", ""]),
        ("flew", ["", "fly", "", ""]),
        ("axes", ["axis", "", "", ""]),
        ("latest", ["", "", "late", ""]),
        ("bosses", ["boss", "", "", ""]),
        ("boss", ["", "", "", ""]),
    ],
)
def test_the_commonest_base_in_each_part_of_speech(form, bases):
    assert MORPHOLOGY.bases(form) == bases
