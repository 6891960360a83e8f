import gzip
import json

import pytest
import spacy

from spacy_kernel_wsd import train
from spacy_kernel_wsd.dictionaries.formats import read_dictionaries
from spacy_kernel_wsd.errors import DataError


def word(word, pos, *senses, lang="en", **more):
    senses = [{"glosses": [each]} if isinstance(each, str) else each for each in senses]
    return json.dumps({"word": word, "lang_code": lang, "pos": pos, "senses": senses, **more})


QUOTED = [{"text": "An old\nverse.", "type": "quotation"}, {"text": "Click the\nmouse."}]
FORMS = [{"form": "meeces"}, {"form": "en-noun", "tags": ["inflection-template"]}, {"form": "-"}]
LINES = [
    json.dumps({"title": "Mice", "redirect": "mice"}),
    word("mouse", "noun", {"glosses": ["A bruise."], "tags": ["obsolete"]}, "A small rodent."),
    word(
        *("mouse", "noun", {"tags": ["no-gloss"]}),
        {"glosses": ["A device.", "For a computer."], "id": "device", "examples": QUOTED},
        forms=FORMS,
    ),
    word("mousies", "noun", {"glosses": ["plural of mouse"], "form_of": [{"word": "mouse"}]}),
    word("Maus", "noun", "mouse", lang="de"),
    word("can", "verb", "To seal in a tin."),
    word("have", "verb", "To own."),
    word("has", "verb", "A form of have."),
    word("ha", "noun", "A laugh."),
    word("in", "noun", "Influence."),
    word("in the", "adv", "Within."),
    word("baker", "noun", "One who bakes."),
    word("china", "noun", "Porcelain."),
    word("China", "name", "A country."),
    word("Reading", "name", "A town."),
    word("give up", "verb", "To stop."),
    word("tin opener", "noun", "A container."),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("wiktionary") / "words.gz"
    path.write_bytes(gzip.compress("\n".join(LINES).encode()))
    return path


@pytest.fixture(scope="module")
def nlp(path):
    assert str(train(senses=path, output=path.parent / "model").report) == "15 senses of 12 words."
    return spacy.load(path.parent / "model")


def test_senses_are_read_with_the_rare_ones_last(nlp):
    senses = nlp.get_pipe("kernel_wsd").inventory.senses("mouse")
    assert [(each.key, each.definition, each.examples) for each in senses] == [
        ("en-mouse-noun-2", "A small rodent.", []),
        ("device", "A device. For a computer.", ["Click the mouse."]),
        ("en-mouse-noun-1", "A bruise.", []),
    ]


def test_forms_and_languages(path):
    (english,) = read_dictionaries(path, "en").dictionaries
    assert english.forms == [("meeces", "mouse", "NOUN"), ("mousies", "mouse", "NOUN")]
    (german,) = read_dictionaries(path, "de").dictionaries
    assert [each.key for each in german.entries] == ["de-maus-noun-1"]
    with pytest.raises(DataError, match="no senses in 'fr'.*--lang: de, en"):
        read_dictionaries(path, "fr")


@pytest.mark.parametrize(
    "text, keys",
    [
        ("Mr Baker can sit in the sun, and has not eaten.", []),
        (
            "The baker has a tin opener.",
            ["en-baker-noun-1", "en-have-verb-1", "en-tin_opener-noun-1"],
        ),
        ("We sell china to China.", ["en-china-noun-1", "en-china-name-1"]),
        ("The reading was long, so I gave it up.", ["en-give_up-verb-1"]),
        ("Plug the meeces into the computer.", ["device"]),
    ],
)
def test_only_words_that_are_meant_get_a_sense(nlp, text, keys):
    assert list(dict.fromkeys(token._.sense for token in nlp(text) if token._.sense)) == keys


def test_a_glossary_and_labelled_examples_join_a_dictionary(path):
    glossary = {"word": "mouse", "pos": "n", "sense": "shy", "definition": "a timid, shy person"}
    examples = [{"word": "mouse", "sense": "device", "text": "My mouse is wireless."}]
    nlp, report = train(examples, senses=[path, glossary])
    assert [(each.lemma, each.senses, each.examples) for each in report.words] == [("mouse", 4, 1)]
    assert nlp("He is a timid, shy mouse.")[6]._.sense == "shy"


@pytest.mark.parametrize(
    "line",
    [
        '{"word": "cut',
        word("a", "noun", 3),
        word("a", "noun", {"glosses": "x"}),
        word(" ", "noun", "x"),
        word("a", "noun", "\ud800"),
    ],
)
def test_damage_is_placed(tmp_path, line):
    (path := tmp_path / "words.jsonl").write_text(f"{LINES[1]}\n{line}\n")
    with pytest.raises(DataError, match="words.jsonl, line 2: "):
        read_dictionaries(path, "en")


def test_a_sense_keeps_its_wikidata_item(tmp_path):
    senses = [{"glosses": ["A pet."], "wikidata": ["Q144"]}, {"glosses": ["A clamp."]}]
    record = {"word": "dog", "lang_code": "en", "pos": "noun", "senses": senses}
    (tmp_path / "dog.jsonl").write_text(json.dumps(record))
    inventory = train(senses=tmp_path / "dog.jsonl").nlp.get_pipe("kernel_wsd").inventory
    assert [sense.wikidata for sense in inventory.senses("dog")] == ["Q144", None]
    assert inventory.synset("Q144")[0].definition == "A pet."
