"""The component among spaCy's other tools, and beside other sense components."""

import dataclasses
import json
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_kernel_wsd import train
from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.kernels.bags import BagOfWords
from spacy_kernel_wsd.model import opening
from spacy_kernel_wsd.pipeline import component, reading, stored
from spacy_kernel_wsd.pipeline.display import render

CRANES = [
    {"word": "crane", "sense": "bird", "text": "Two cranes nested in the marsh."},
    {"word": "crane", "sense": "machine", "text": "The crane lifted a steel beam."},
]


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline(n_best=3)


def lemmas(doc):
    return [token._.sense_info and token._.sense_info.lemma for token in doc]


@pytest.mark.parametrize(
    ("phrase", "lemma"),
    [
        ("ice cream", "ice_cream"),
        ("ice_cream", "ice_cream"),
        ("the cold ice creams", "ice_cream"),
        ("big dogs", "dog"),
        ("the dog's bowl", "bowl"),
        ("a box of\nmatches", "box"),
        ("big zorblings", None),
    ],
)
def test_a_merged_token_has_its_entrys_or_its_heads_sense(nlp, phrase, lemma):
    before = nlp(Doc(nlp.vocab, ["We", "bought", phrase, "."]))
    after = nlp(f"We bought {phrase} .")
    with after.retokenize() as retokenizer:
        retokenizer.merge(after[2:-1])
    for doc in (before, after):
        assert lemmas(doc) == [None, "buy", lemma, None]
        assert doc[2]._.sense_tokens == ([doc[2]] if lemma else [])
        assert [each.sense for each in reading.expressions(doc)] == [
            token._.sense for token in doc if token._.sense
        ]
        assert nlp.get_pipe("kernel_wsd").explain(doc[2]).sense == doc[2]._.sense


@pytest.mark.external
@pytest.mark.parametrize("merger", ["merge_entities", "merge_noun_chunks"])
@pytest.mark.parametrize("first", [True, False])
def test_spacys_mergers(merger, first):
    nlp = spacy.load("en_core_web_sm")
    for name in (merger, "kernel_wsd")[:: 1 if first else -1]:
        nlp.add_pipe(name)
    found = lemmas(nlp("Big dogs eat ice cream in New York."))
    assert {"dog", "ice_cream", "new_york"} <= set(found)


def test_the_error_handler_gets_only_the_doc_that_failed(monkeypatch):
    nlp, failed, write = pipeline(), [], component.writing.declare
    monkeypatch.setattr(
        component.writing, "declare", lambda doc, model: 1 / len(doc) and write(doc, model)
    )
    with pytest.raises(ZeroDivisionError):
        list(nlp.pipe(["A dog.", ""]))
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.append((name, len(docs))))
    assert [lemmas(doc)[1] for doc in nlp.pipe(["A dog.", "", "A cat."])] == ["dog", "cat"]
    assert failed == [("kernel_wsd", 1)]


@pytest.mark.parametrize("text", ["", "The.", "Dogs bark.", "She picked the parcel up."])
def test_json_on_any_text(text):
    doc = pipeline()(text)
    data = json.loads(json.dumps(doc.to_json(underscore=list(stored.STORED))))
    copy = Doc(doc.vocab).from_json(data)
    assert reading.expressions(copy) == reading.expressions(doc)


def test_a_sense_is_a_small_value(nlp):
    sense = nlp("The dog barked.")[1]._.sense_info
    assert len(pickle.dumps(sense)) < 1000
    assert pickle.loads(pickle.dumps(sense)).is_a("animal%1:03:00::")
    assert json.loads(json.dumps(dataclasses.asdict(sense))) == sense.to_dict()


def test_two_components(nlp):
    both = spacy.blank("en")
    both.add_pipe("kernel_wsd", "wordnet", config={"n_best": 2})
    own = both.add_pipe("kernel_wsd", "own", config={"model": None, "n_best": 2})
    own.sense_model = train(CRANES).nlp.get_pipe("kernel_wsd").sense_model
    doc = both("The whooping crane nested in the marsh.")
    assert [token._.sense for token in doc[1:3]] == [None, "bird"]
    assert doc[6]._.sense == nlp(doc.text)[6]._.sense
    assert [doc[at]._.sense_inventory for at in (2, 6)] == [
        own.inventory.name,
        nlp.get_pipe("kernel_wsd").inventory.name,
    ]
    assert "machine" in render(doc, both) and "low-lying" in render(doc, both)


def test_threads_load_a_model_once(trained, monkeypatch):
    loads, read, start = [], opening.read_model, threading.Barrier(8)
    monkeypatch.setattr(opening, "read_model", lambda *args: loads.append(args) or read(*args))
    nlp = pipeline(model=str(trained))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: (start.wait(), nlp("The crane flew.")), range(8)))
    assert len(loads) == 1


@pytest.mark.parametrize(
    "kernel", [BagOfWords(3), {"@wsd_kernels": "kernel_wsd.bag_of_words.v1", "window": 3}]
)
def test_initialize_honours_its_arguments(kernel):
    nlp, examples = pipeline(), []
    for sense, text in (("bird", "marsh crane eggs"), ("machine", "steel crane cable")) * 2:
        doc = nlp.make_doc(text + " more" * len(examples))
        doc.spans["senses"] = [Span(doc, 1, 2, sense)]
        examples.append(Example(nlp.make_doc(doc.text), doc))
    wsd = nlp.get_pipe("kernel_wsd")
    wsd.initialize(lambda: examples, nlp=nlp, kernels={"mine": kernel}, folds=2)
    assert wsd.sense_model.kernels == {"mine": BagOfWords(3)}
    assert nlp("a crane and eggs")[1]._.sense == "bird"


def test_spacy_train_reads_what_train_reads(tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("word,sense,text\ngoose,bird,Geese flew.\ngoose,fool,You silly goose.\n")
    config = pipeline(model=None).config
    for part in ("train", "dev"):
        config["corpora"][part] = {"@readers": "kernel_wsd.corpus.v1", "path": str(rows)}
    config.to_disk(tmp_path / "config.cfg")
    spacy_train(tmp_path / "config.cfg", tmp_path, overrides={"training.max_steps": 1})
    assert lemmas(spacy.load(tmp_path / "model-last")("Geese flew."))[0] == "goose"


@pytest.mark.parametrize(
    ("typed", "key"),
    [("banks", "bank%1:17:01::"), ("men", "man%1:18:00::"), ("gave up", "give_up%2:40:00::")],
)
def test_an_inflected_word_is_found_as_the_tagger_would(typed, key, capsys):
    assert main(["senses", typed]) == 0
    assert key in capsys.readouterr().out


def test_lemmas_may_be_inflected():
    assert lemmas(pipeline(lemmas=["banks"])("Two banks failed.")) == [None, "bank", None, None]
    assert not any(lemmas(pipeline(lemmas=["glasses"])("The glass broke.")))


def test_a_second_wordnet_in_another_language(nlp, folder, tmp_path):
    wordnet = tmp_path / "red"
    wordnet.mkdir()
    for file in (folder / "wordnet").iterdir():
        text = file.read_text().replace("WordNet 0.1", "MiniWordNet 2").replace("bird", "ave")
        (wordnet / file.name).write_text(text.replace("crane", "grulla").replace("%1:00", "%1:05"))
    spanish, examples = spacy.blank("es"), []
    for key, clue in (("grulla%1:05:00::", "nido"), ("grulla%1:01:01::", "acero")) * 3:
        doc = spanish.make_doc(f"La grulla y su {clue} {len(examples)}")
        doc.spans["senses"] = [Span(doc, 1, 2, key)]
        examples.append(Example(spanish.make_doc(doc.text), doc))
    wsd = spanish.add_pipe("kernel_wsd")
    wsd.initialize(lambda: examples, nlp=spanish, inventory=str(wordnet))
    spanish.to_disk(tmp_path / "saved")
    docs = [spacy.load(tmp_path / "saved")("El nido de la grulla"), nlp("A crane is a bird.")]
    mine, theirs = DocBin(docs=docs, store_user_data=True).get_docs(nlp.vocab)
    sense = mine[4]._.sense_info
    assert (sense.definition, sense.inventory) == ("a wading ave of the marsh", "miniwordnet:2")
    assert [each.lemma for each in sense.hypernyms] == ["ave"] and sense.is_a("ave%1:05:00::")
    assert wsd.inventory.lang == "es" and not sense.is_a(theirs[4]._.sense_info)
    assert theirs[4]._.sense_info.synset_id == "01503061-n"
    assert theirs.user_data["._.", "sense_inventory", 0, None].startswith("wordnet:3.0")


def test_an_irregular_form_lists_only_its_own_part_of_speech(capsys):
    assert main(["senses", "ran"]) == 0
    assert "run%1" not in (listed := capsys.readouterr().out) and "run%2" in listed


def test_a_span_is_rendered(nlp):
    picture = render(nlp("The judge fed the giraffe.")[3:5])
    assert "giraffe%1" in picture and "judge" not in picture


def test_a_gold_label_may_be_a_synset_id(tmp_path, capsys):
    (tmp_path / "gold.csv").write_text("text,word,sense\nThe dog barked.,dog,wn:02084071n\n")
    assert main(["evaluate", str(tmp_path / "gold.csv")]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[:3] == ["all", "1", "100.0"]
