"""Which readings win, given their chances."""

import numpy as np
import pytest
from handmade import ANALYSER, inventory_of, tagged

from spacy_kernel_wsd.contexts.choosing import choose
from spacy_kernel_wsd.contexts.lexicon import Lexicon


def chosen(text, chances):
    """The weight of each word that is kept."""
    inventory, tokens = inventory_of(*chances), ANALYSER.read([tagged(text)])
    readings = Lexicon.build(inventory, ANALYSER).match(tokens, 0, len(tokens))
    keys, pos = (
        [inventory.keys[word] for word in readings.words],
        inventory.word_pos[readings.words],
    )
    given, taken = np.array([chances[key] for key in keys]), np.zeros(len(tokens), bool)
    kept, _, weights = choose(tokens, readings, pos, given, taken)
    return {keys[row]: weight for row, weight in zip(kept, weights, strict=True)}


def test_the_longest_multiword_wins_and_keeps_its_chance_as_its_weight():
    chances = {"ice/NOUN": 0.9, "ice_cream/NOUN": 0.95, "ice_cream_cone/NOUN": 0.7}
    assert chosen("ice/NN cream/NN cone/NN", chances) == pytest.approx({"ice_cream_cone/NOUN": 0.7})


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [(0.9, 0.6, {"ice_cream/NOUN", "cake/NOUN"}), (0.6, 0.9, {"ice/NOUN", "cream_cake/NOUN"})],
)
def test_the_likelier_of_two_overlapping_multiwords_wins(left, right, expected):
    chances = {"ice/NOUN": 0.9, "ice_cream/NOUN": left, "cream_cake/NOUN": right, "cake/NOUN": 0.9}
    assert chosen("ice/NN cream/NN cake/NN", chances).keys() == expected


@pytest.mark.parametrize(
    ("chance", "expected"), [(0.9, {"take_off/VERB"}), (0.05, {"take/VERB", "off/ADV"})]
)
def test_a_split_verb_claims_its_particle_but_not_its_object(chance, expected):
    chances = {"take_off/VERB": chance, "take/VERB": 0.9, "off/ADV": 0.9, "hat/NOUN": 0.9}
    assert chosen("take/VB the/DT hat/NN off/RP", chances).keys() == {"hat/NOUN", *expected}


@pytest.mark.parametrize(("tag", "noun"), [("NN", 2 / 3), ("VB", 1 / 3)])
def test_the_tag_doubles_the_odds_of_its_part_of_speech(tag, noun):
    weights = chosen(f"fish/{tag}", {"fish/NOUN": 0.4, "fish/VERB": 0.4})
    assert weights == pytest.approx({"fish/NOUN": noun, "fish/VERB": 1 - noun})
