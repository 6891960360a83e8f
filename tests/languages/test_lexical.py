import logging
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy

from spacy_kernel_wsd import train
from spacy_kernel_wsd.errors import ConfigError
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


def found(lang, word, text):
    nlp = train(senses=[{"word": word, "sense": "1", "definition": "x"}], lang=lang).nlp
    return [each["text"] for each in nlp(text)._.senses]


@pytest.mark.parametrize(
    "lang, word, text, expected",
    [
        ("zh", "Python", "我用Python写程序，很Pythonic，不是CPython。", ["Python"]),
        ("zh", "CD", "CD不是ABCD。", ["CD"]),
        ("zh", "卡拉OK", "我们去唱卡拉OK吧。", ["卡拉OK"]),
        ("es", "I+D", "Invierte en I+D cada año.", ["I+D"]),
        ("tr", "iş", "İş yok, ama İŞLER var.", ["İş", "İŞLER"]),
        ("tr", "ışık", "Işık yandı, ışıkları gördü.", ["Işık", "ışıkları"]),
        ("tr", "Irak", "Irak bir ülke.", ["Irak"]),
        ("tr", "İzmir", "İzmir bir şehir.", ["İzmir"]),
        ("ru", "замо\u0301к", "Замок висит, а замка\u0301 нет.", ["Замок", "замка\u0301"]),
        ("ru", "ёлка", "Вот елка и две ёлки.", ["елка", "ёлки"]),
        ("ar", "عَيْن", "هذه عين ماء", ["عين"]),
        ("he", "סֵפֶר", "זה ספר טוב", ["ספר"]),
        ("ro", "țintă", "O ţintă bună.", ["ţintă"]),
    ],
)
def test_a_headword_is_found_as_texts_spell_it(lang, word, text, expected):
    assert found(lang, word, text) == expected


def test_a_language_that_spacy_lacks_keeps_its_lemmas(tmp_path):
    senses = [{"word": "ენა", "sense": "1", "definition": "x"}]
    train(senses=senses, lang="ka", output=tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    assert nlp.lang == "xx"
    assert [each["text"] for each in nlp("ქართულ ენაზე")._.senses] == ["ენაზე"]
    with pytest.raises(ConfigError, match="or xx for any other"):
        train(senses=senses, lang="zz")


@pytest.mark.skipif(bool(find_spec("pythainlp")), reason="needs a missing tokeniser")
def test_a_missing_tokeniser_is_not_taken_for_a_wrong_code():
    with pytest.raises(ConfigError, match=r"Install the package.*PyThaiNLP"):
        found("th", "ตา", "")


def test_targets_inside_tokens_are_warned_of(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("spacy_kernel_wsd"), "propagate", True)
    rows = [{"text": x, "start": 0, "end": 1, "sense": x} for x in ("배가 고프다", "배를 탔다")]
    train(rows, lang="xx")
    assert "only part of a token, as in 100%" in caplog.text


def test_examples_of_one_sense_leave_the_other_s_definition_its_say():
    definitions = {"file": "Samling data på en dator.", "lane": "Körfält på en väg."}
    senses = [{"word": "fil", "sense": key, "definition": x} for key, x in definitions.items()]
    rows = [{"word": "fil", "sense": "file", "text": "Jag sparade filen i går."}]
    nlp = train(rows, senses=senses, lang="sv").nlp
    assert nlp("Denna väg har bara en fil.")[5]._.sense == "lane"
