import json

import pytest
import spacy
from spacy.tokens import Doc


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd", config={"n_best": 2})
    return nlp


def test_a_record_for_each_word_or_multiword(nlp):
    doc = nlp("😀  The dog\npicked the parcel up at the post office.")
    dog, verb, parcel, office = doc._.senses
    assert dog == {
        **{"start": 7, "end": 10, "text": "dog", "lemma": "dog", "pos": "NOUN"},
        **{"sense": "dog%1:05:00::", "definition": doc[3]._.sense_info.definition},
        **{"synset_id": "02084071-n", "ili": "i46360", "supersense": "noun.animal"},
        "score": pytest.approx(doc[3]._.sense_score, abs=1e-6),
        "candidates": doc[3]._.sense_candidates,
    }
    assert (verb["text"], verb["parts"]) == ("picked the parcel up", [[11, 17], [29, 31]])
    assert (parcel["text"], office["text"]) == ("parcel", "post office")


def test_records_are_plain_and_outlast_saving(nlp):
    doc = nlp("She picked the parcel up.")
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert json.loads(json.dumps(doc._.senses)) == doc._.senses == copy._.senses
    doc._.senses[0]["candidates"][0].clear()
    assert doc._.senses == copy._.senses


def test_no_senses_no_records(nlp):
    assert nlp("")._.senses == nlp("Of the")._.senses == nlp.make_doc("A dog.")._.senses == []
