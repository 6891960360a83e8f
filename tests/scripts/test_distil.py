import spacy
from spacy.tokens import Span

from scripts import distil
from spacy_kernel_wsd.model.opening import open_model

RIVER = "bank%1:17:01::"


def docs(count):
    made = [spacy.blank("en")("They fished from the bank of the river.")]
    made += [made[0].copy() for _ in range(count - 1)]
    made[0].spans["senses"] = [Span(made[0], 4, 5, RIVER)]
    made[1].spans["senses"] = []
    made[1].spans["senses"].attrs["complete"] = True
    return made


def banks(taught):
    return [span.label_ for doc in taught for span in doc.spans["senses"] if span.text == "bank"]


def test_only_unlabelled_words_of_incomplete_texts_are_labelled():
    assert banks(distil.distil(open_model("en"), docs(5))) == [RIVER] * 3


def test_a_sense_gets_no_more_than_enough(monkeypatch):
    monkeypatch.setattr(distil, "_ENOUGH", 3)
    assert banks(distil.distil(open_model("en"), docs(9))) == [RIVER] * 2
