"""A made-up dictionary, in which one sense of each word is defined by the word's own field."""

import pytest

from spacy_kernel_wsd import train

FIELDS = [[f"k{field}{letter}" for letter in "abcdef"] for field in "abcdefghij"]


def dictionary(size, typical_first):
    for number in range(size):
        word, own = "w" + "".join(chr(97 + int(x)) for x in str(number)), FIELDS[number % 10]
        usual = {"word": word, "sense": "usual", "definition": " ".join(own[:4])}
        odd = {"word": word, "sense": "odd", "definition": " ".join(FIELDS[(number + 3) % 10][:2])}
        yield from (usual, odd) if typical_first else (odd, usual)
        # Further entries show which field the word belongs to.
        for copy in "xyz":
            yield {"word": word + copy, "sense": "1", "definition": f"{word} {' '.join(own[2:])}"}


def margin(nlp):
    chances = nlp.get_pipe("kernel_wsd").explain(nlp("wb")[0]).candidates
    return {sense.key: chance for sense, chance in chances}["usual"]


def test_order_counts_only_where_it_agrees_with_the_definitions():
    ordered, reversed_ = (
        train(senses=list(dictionary(200, first)), lang="xx").nlp for first in (True, False)
    )
    assert margin(ordered) > 0.55 > margin(reversed_) >= 0.5


def test_a_glossary_has_no_such_prior():
    assert margin(train(senses=list(dictionary(20, True)), lang="xx").nlp) == pytest.approx(0.5)
