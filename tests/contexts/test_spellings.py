"""Stored records of common spellings change nothing but the time."""

import numpy as np
import spacy
from handmade import ANALYSER, tagged
from spacy.strings import StringStore

from spacy_kernel_wsd.contexts.spellings import RECORD, Spellings
from spacy_kernel_wsd.model.opening import open_model


def test_only_spellings_that_recur_are_stored_and_read_the_same():
    docs = [tagged("Banks/NNS/bank closed/VBD/close")] * 3 + [tagged("Smith/NNP left/VBD/leave")]
    knowing = ANALYSER.knowing(docs)
    stored = knowing.common.view(RECORD)["id"].ravel().tolist()
    assert [docs[0].vocab.strings[id] for id in stored] == ["bank", "Banks", "close", "closed"]
    found, expected = knowing.read(docs), ANALYSER.read(docs)
    assert found.records.tobytes() == expected.records.tobytes()
    assert np.array_equal(found.lemmas, expected.lemmas)


def test_the_ready_models_records_are_what_todays_rules_give():
    analyser, strings = open_model("en").analyser, StringStore()
    words = [*spacy.blank("en").Defaults.stop_words, *"Banks geese ran U.S. 1 - . de la".split()]
    ids = np.array([[strings.add(word)] for word in words], np.uint64)
    asked = ids, np.zeros(len(ids), int), [strings]
    stored = Spellings(analyser.language, analyser.common).look_up(*asked)
    assert stored.tobytes() == Spellings(analyser.language).look_up(*asked).tobytes()
