import tomllib
from pathlib import Path

import pytest

from spacy_kernel_wsd import train
from spacy_kernel_wsd.languages import lexical
from spacy_kernel_wsd.languages.choice import bare_language

LISTS = """determiners prepositions before_verbs auxiliaries other also_nouns articles titles
given_names noun_endings verb_endings adj_endings plural_verb_endings reflexive respellings
particles conjunctions stranders infinitives""".split()


@pytest.mark.parametrize("file", sorted(Path(lexical.__file__).parent.glob("words/*.toml")))
def test_each_list_is_one_that_the_language_reads(file):
    words = tomllib.loads(file.read_text("utf8"))
    assert set(words) <= set(LISTS)
    assert set(words.get("articles", "").split()) <= bare_language(file.stem).function_words


def test_a_form_that_is_a_word_too_has_no_base():
    spanish = bare_language("es")
    assert [spanish.bases(form) for form in ("bancos", "estado", "banco")] == [["banco"], [], []]


def test_own_senses_are_found_in_every_form():
    texts = {"Geld": "Die Bank gibt Kredite.", "Sitz": "Er sitzt auf der Bank."}
    rows = [{"text": text, "word": "Bank", "sense": sense} for sense, text in texts.items()]
    doc = train(rows, lang="de").nlp("Bänke, Banken, BÄNKE und Bankette")
    assert [token.text for token in doc if token._.sense] == ["Bänke", "Banken", "BÄNKE"]


def test_an_own_verb_is_joined_to_its_particle():
    senses = [{"word": "aufgeben", "sense": "quit", "definition": "nicht weitermachen"}]
    nlp = train(senses=senses, lang="de").nlp
    texts = "Sie gab den Plan auf.", "Sie gab auf der Straße Gas.", "Er gab Gas, sie stand auf."
    found = [[token.text for token in nlp(text) if token._.sense] for text in texts]
    assert found == [["gab", "auf"], [], []]
