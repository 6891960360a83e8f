"""Added senses, from the dictionary's build to the component's settings, in miniature."""

import random
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from miniature import BIRD, BLOCK, MACHINE, TAGS, run_config
from page import Page
from spacy.tokens import DocBin

from scripts.datasets import variants
from scripts.datasets.added_senses import AddedSense
from scripts.dictionary import build_dictionary
from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.contexts.labelled import NO_WORD, Instance, LabelledText
from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.dictionaries.wordnet import read_wordnet
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.pipeline.display import render

POSE, BLOG = "crane%1:04:70::", "blog%2:32:70::"
ADDED = [
    AddedSense(POSE, "crane", POSE, "noun.act", "a yoga pose on the hands", "bird%1:00:00::"),
    AddedSense(BLOG, "blog", BLOG, "verb.communication", "write online", ""),
]
YOGA = "The tall crane took off from yoga and breath."


def labelled(number, text, word, key):
    start = text.index(word)
    return LabelledText(str(number), text, (Instance("0", ((start, start + len(word)),), (key,)),))


@pytest.fixture(scope="module")
def saved(folder, tmp_path_factory):
    work, chance = tmp_path_factory.mktemp("modern"), random.Random(0)
    wordnet = read_wordnet(folder / "wordnet")
    shares = {POSE: 20, BIRD: 20, MACHINE: 60}
    storage.save(build_dictionary(folder / "wordnet", wordnet, ADDED, shares, "N"), work / "words")
    texts = []
    for number in range(60):
        first, second = chance.sample("yoga breath mat balance stretch".split(), 2)
        texts.append(
            labelled(number, f"The tall crane took off from {first} and {second}.", "crane", POSE)
        )
        texts.append(labelled(number, f"They blogged and {first}.", "blogged", BLOG))
        texts.append(labelled(number, f"Mr Bird and {second}.", "Bird", NO_WORD))
    docs = list(to_docs(texts, spacy.blank("en")))
    for token in (token for doc in docs for token in doc):
        token.tag_ = (TAGS | {"blogged": "VBD"}).get(token.lower_, "NN")
    (work / "train").mkdir()
    DocBin(docs=docs).to_disk(work / "train/written.spacy")
    (work / "train/semcor.spacy").write_bytes((folder / "train.spacy").read_bytes())
    paths = {"paths.train": str(work / "train"), "paths.dictionary": str(work / "words")}
    return run_config(folder, work, **paths, **{f"{BLOCK}.learners.shared.epochs": 60})


def pipeline(saved, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd", config={"model": str(saved), "n_best": 9, **config})
    return nlp


def test_by_default_an_added_meaning_gets_no_sense_and_explain_names_it(saved):
    nlp = pipeline(saved)
    token, wsd = nlp(YOGA)[2], nlp.get_pipe("kernel_wsd")
    assert token._.sense is None and wsd.explain(token).unlisted > 0.5
    assert all(each in wsd.explain(token).reason for each in ("a yoga pose", '"modern"', POSE))
    old = nlp("The tall crane took off from eggs and reeds.")[2]
    assert old._.sense == BIRD and POSE not in dict(old._.sense_candidates)
    assert POSE not in wsd.inventory and POSE not in list(wsd.inventory)
    assert len(wsd.inventory.senses("crane")) == 3 and len(wsd.inventory) == 7


def test_the_modern_inventory_gives_it_and_a_saved_doc_describes_it(saved, tmp_path):
    nlp = pipeline(saved, inventory="modern")
    doc = nlp(f"{YOGA} They blogged and mat.")
    assert [doc[2]._.sense, doc[11]._.sense] == [POSE, BLOG]
    assert doc[2]._.sense_info.is_a("bird%1:00:00::") and not doc[2]._.sense_info.linked
    assert len(nlp.get_pipe("kernel_wsd").inventory) == 9
    doc.to_disk(tmp_path / "doc")
    code = """import spacy, sys
nlp = spacy.blank("en"); nlp.add_pipe("kernel_wsd")
print(nlp.make_doc("").from_disk(sys.argv[1])[2]._.sense_info.definition)"""
    assert b"a yoga pose" in subprocess.check_output([sys.executable, "-c", code, tmp_path / "doc"])


def test_the_picture_shows_added_senses_and_withheld_ones(saved):
    modern, doc = render(pipeline(saved, inventory="modern")(YOGA)), pipeline(saved)(YOGA)
    assert "[modern] a yoga pose" in Page(modern).cards and "No sense" not in modern
    page = Page(render(doc))
    assert 'No sense, because it seems to mean "a yoga pose' in page.cards and page.text == YOGA
    assert "No sense" not in render(doc[:2]) + render(doc[3:])
    assert "below min_score" in render(pipeline(saved, abstain=False, min_score=0.9)(YOGA))
    assert "No sense" not in render(pipeline(saved, abstain=False)(doc))


def test_without_abstaining_the_best_listed_sense_is_given(saved):
    doc = pipeline(saved, abstain=False)(f"{YOGA} They blogged and mat.")
    assert doc[2]._.sense in (BIRD, MACHINE) and doc[2]._.sense_score < 0.5
    assert doc[11]._.sense is None


def test_every_word_may_have_none_of_its_senses(saved):
    nlp = pipeline(saved, inventory="modern")
    for token in nlp(YOGA)[1:3]:
        explanation = nlp.get_pipe("kernel_wsd").explain(token)
        listed = sum(probability for _, probability in explanation.candidates)
        assert token._.sense_score < 1 and listed + explanation.unlisted == pytest.approx(1)


def test_a_name_that_is_spelt_like_a_word_is_learned(saved):
    assert pipeline(saved)("Mr Bird and mat.")[1]._.sense is None


def test_the_commands_take_the_settings(saved, capsys):
    for options, is_shown in (([], False), (["--inventory", "modern"], True)):
        for command in (["tag", "--text", YOGA], ["senses", "crane"]):
            assert main([*command, "--model", str(saved), *options]) == 0
            assert (POSE in capsys.readouterr().out) == is_shown
    assert main(["explain", YOGA, "--word=crane", "--no-abstain", "--model", str(saved)]) == 0
    assert capsys.readouterr().out.startswith("crane: crane%1:0")
    with pytest.raises(ConfigError, match="wordnet.*modern"):
        pipeline(saved, inventory="new")


@given(
    st.lists(
        st.sampled_from("the Dog is a bit of İ bark. has it's".split()), min_size=1, max_size=20
    ),
    st.randoms(),
)
def test_a_variant_keeps_its_labels_on_their_words(words, chance):
    starts = [len(" ".join([*words[:at], ""])) for at in range(len(words))]
    instances = [
        Instance(word, ((at, at + len(word)),)) for word, at in zip(words, starts, strict=True)
    ]
    for sentence in variants.sentences(LabelledText("", " ".join(words), tuple(instances))):
        varied = variants.variant(sentence, chance)
        assert all(
            varied.text[slice(*x.parts[0])].lower() == x.id.lower() for x in varied.instances
        )
