"""Where sentences end when no pipeline has said."""

from itertools import pairwise

import pytest
from handmade import ANALYSER


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["We ran. They sat! Why?"], ["We ran .", "They sat !", "Why ?"]),
        (['He said "go." She went.'], ['He said " go . "', "She went ."]),
        (["A title\n\nIts text\nruns on"], ["A title", "Its text runs on"]),
        (["no stop", "", "another text"], ["no stop", "another text"]),
        (["Go.", '" Now'], ["Go .", '" Now']),
    ],
)
def test_sentences(texts, expected):
    tokens = ANALYSER.read_texts(texts)
    bounds = pairwise(tokens.sentence_starts)
    assert [" ".join(tokens.spellings[start:end]) for start, end in bounds] == expected
