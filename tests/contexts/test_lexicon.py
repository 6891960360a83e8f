"""The walk through the trie, against a search of every stretch of the text."""

from handmade import ANALYSER, inventory_of, tagged
from hypothesis import given
from hypothesis import strategies as st

from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.lexicon import Lexicon
from spacy_kernel_wsd.languages.english.grammar import MAX_GAP
from spacy_kernel_wsd.languages.english.language import English
from spacy_kernel_wsd.languages.english.morphology import Morphology


def matches(text, *words, analyser=ANALYSER):
    inventory, tokens = inventory_of(*words), analyser.read([tagged(text)])
    found = Lexicon.build(inventory, analyser).match(tokens, 0, len(tokens))
    spans = zip(found.words, found.first, found.last, found.particle, strict=True)
    return sorted((inventory.keys[word], *span) for word, *span in spans)


@given(st.lists(st.sampled_from(["ice", "cream", "cone"]), min_size=1, max_size=12))
def test_every_unbroken_match_is_found_once(words):
    entries = ["ice/NOUN", "ice_cream/NOUN", "ice_cream_cone/NOUN", "cone_ice_ice/NOUN"]
    expected = [
        (key, first, last, -1)
        for last in range(len(words))
        for first in range(last + 1)
        if (key := "_".join(words[first : last + 1]) + "/NOUN") in entries
    ]
    assert matches(" ".join(f"{word}/NN" for word in words), *entries) == sorted(expected)


def test_a_particle_may_follow_a_gap_up_to_the_limit():
    longest, too_long = (f"took/VBD/take {'x/NN ' * n} off/RP" for n in (MAX_GAP, MAX_GAP + 1))
    assert matches(longest, "take_off/VERB") == [("take_off/VERB", 0, 0, MAX_GAP + 1)]
    assert matches(too_long, "take_off/VERB") == []


def test_a_multiword_stays_within_its_sentence():
    assert matches("take/VB it/PRP ,/, off/RP", "take_off/VERB") == [("take_off/VERB", 0, 0, 3)]
    assert matches("take/VB it/PRP ./. off/RP", "take_off/VERB") == []


def test_a_base_counts_only_in_its_own_part_of_speech():
    counts = {("fish", "NOUN"): 1, ("fish", "VERB"): 1}
    morphology = Morphology.build(counts, {pos: {} for pos in ("NOUN", "VERB", "ADJ", "ADV")})
    analyser = Analyser(English(morphology=morphology))
    found = matches("fished/VBD", "fish/NOUN", "fish/VERB", analyser=analyser)
    assert found == [("fish/VERB", 0, 0, -1)]
