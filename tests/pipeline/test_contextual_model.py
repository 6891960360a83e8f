"""The shipped contextual model, as users call it."""

from importlib.util import find_spec

import pytest
import spacy

from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.training.entry import train

pytestmark = pytest.mark.skipif(
    not (find_spec("spacy_kernel_wsd_contextual") and find_spec("onnxruntime")),
    reason="en_contextual is not installed",
)

TEXTS = [
    "The bank raised its rates. We rowed to the bank of the river.",
    "",
    "She plays bass in a jazz band, and fishes for bass in the lake.",
]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd", config={"model": "en_contextual"})
    return nlp


def answers(docs):
    return [[(token._.sense, token._.sense_score) for token in doc] for doc in docs]


def test_one_word_gets_a_sense_for_each_context(nlp):
    senses = [token._.sense for token in nlp(TEXTS[0]) if token.text == "bank"]
    assert senses == ["bank%1:14:00::", "bank%1:17:01::"]


def test_batches_processes_and_saving_change_nothing(nlp, tmp_path):
    expected = answers(map(nlp, TEXTS))
    assert answers(nlp.pipe(TEXTS)) == expected
    assert answers(nlp.pipe(TEXTS, n_process=2, batch_size=1)) == expected
    nlp.to_disk(tmp_path)
    assert answers(spacy.load(tmp_path).pipe(TEXTS)) == expected


def test_an_endless_sentence_is_tagged_to_its_end(nlp):
    doc = nlp("the dog barked and " * 200 + "we moored the boat at the muddy bank of the river")
    assert doc[-4]._.sense == "bank%1:17:01::"


def test_own_senses_use_the_encoder():
    examples = [
        {"word": "crane", "sense": "bird", "text": "A crane waded through the marsh."},
        {"word": "crane", "sense": "bird", "text": "The crane spread its wings."},
        {"word": "crane", "sense": "machine", "text": "A crane hoisted the girder."},
        {"word": "crane", "sense": "machine", "text": "The crane unloaded the containers."},
    ]
    nlp = train(examples, base="en_contextual").nlp
    assert "base contextual" in nlp.get_pipe("kernel_wsd").sense_model.kernels
    assert nlp("The crane laid two eggs.")[1]._.sense == "bird"
    assert nlp("The crane lifted steel onto the roof.")[1]._.sense == "machine"


def test_a_word_may_change_its_sense_in_the_next_sentence(nlp):
    doc = nlp(
        "The plant closed and laid off its workers. The plant has green leaves and needs water."
    )
    assert (doc[1]._.sense, doc[10]._.sense) == ("plant%1:06:01::", "plant%1:03:00::")


def test_a_modern_sense_is_named_or_left_out(nlp):
    modern, text = spacy.blank("en"), "We keep all our files in the cloud."
    modern.add_pipe("kernel_wsd", config={"model": "en_contextual", "inventory": "modern"})
    assert nlp(text)[7]._.sense is None
    assert modern(text)[7]._.sense not in nlp.get_pipe("kernel_wsd").inventory
    assert modern(text)[7]._.sense_info.lemma == "cloud"


def test_definitions_are_read_by_the_encoder_when_first_met(tmp_path):
    senses = [
        {"word": word, "sense": f"{word}{number}", "definition": definition}
        for word, definitions in {
            "mole": ["a spy inside an organisation", "a dark spot on the skin"],
            "seal": ["a sea mammal with flippers", "a ring that stops leaks"],
        }.items()
        for number, definition in enumerate(definitions)
    ]
    train(senses=senses, base="en_contextual", output=tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    matching = nlp.get_pipe("kernel_wsd").sense_model.components["encoder"]
    doc = nlp("A mole leaked the plans to Moscow. The mole on her cheek itched.")
    assert (doc[1]._.sense, doc[9]._.sense) == ("mole0", "mole1")
    assert len(matching._read) == 1


def test_an_abbreviation_is_read_with_the_words_around_it(tmp_path):
    meanings = {"PT": ["physical therapy", "Pacific Time"], "mole": ["a spy", "a spot"]}
    senses = [{"word": word, "definition": x} for word, texts in meanings.items() for x in texts]
    train(senses=senses, base="en_contextual", output=tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    model = nlp.get_pipe("kernel_wsd").sense_model
    wide = dict(zip(model.inventory.lemmas, model.components["encoder"].wide, strict=True))
    assert wide == {"pt": True, "mole": False}
    doc = nlp("Her knee needs PT twice a week. The webinar starts at noon PT on Monday.")
    assert [token._.sense for token in doc if token.text == "PT"] == ["PT", "PT-2"]


def test_a_use_that_is_not_the_users_gets_the_bases_sense():
    senses = [{"word": "sprint", "sense": "agile", "definition": "a fixed period of software work"}]
    nlp = train(senses=senses, base="en_contextual").nlp
    assert nlp("We will fix it next sprint.")[5]._.sense == "agile"
    assert nlp("She won the 100 metre sprint.")[5]._.sense == "sprint%1:04:00::"


def test_explain_names_the_winner(capsys):
    assert (
        main(["explain", "We sat on the river bank.", "--word=bank", "--model=en_contextual"]) == 0
    )
    assert "bank%1:17:01::" in capsys.readouterr().out
