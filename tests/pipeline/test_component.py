import math
import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.errors import ConfigError, ModelError

TEXT = "The old judge read the long sentence aloud, and then he put his glasses down."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline(n_best=3)


def tagged(doc):
    return {token.text: token._.sense for token in doc if token._.sense}


def test_a_blank_doc_gets_no_tags_or_lemmas(nlp):
    doc = nlp(TEXT)
    assert tagged(doc)
    assert not any(map(doc.has_annotation, ("TAG", "POS", "LEMMA")))


@pytest.mark.parametrize(
    ("annotation", "prefix"),
    [
        ({"tags": ["NN"]}, "duck%1"),
        ({"tags": ["VB"]}, "duck%2"),
        ({"pos": ["NOUN"]}, "duck%1"),
        ({"pos": ["VERB"]}, "duck%2"),
    ],
)
def test_the_pipelines_tags_are_used(nlp, annotation, prefix):
    assert nlp(Doc(nlp.vocab, ["duck"], **annotation))[0]._.sense.startswith(prefix)


def test_the_pipelines_lemmas_are_used(nlp):
    doc = Doc(nlp.vocab, ["two", "doggoz"], tags=["CD", "NNS"], lemmas=["two", "dog"])
    assert nlp(doc)[1]._.sense.startswith("dog%1")


def test_a_wrong_tag_or_lemma_is_recovered_from(nlp):
    words, tags = ["We", "fed", "the", "giraffes"], ["PRP", "VBD", "DT", "VBZ"]
    doc = nlp(Doc(nlp.vocab, words, tags=tags, lemmas=["we", "fe", "the", "giraff"]))
    assert [token._.sense[:6] for token in (doc[1], doc[3])] == ["feed%2", "giraff"]


def test_min_score(nlp):
    sure = {token.text: token._.sense for token in nlp(TEXT) if (token._.sense_score or 0) >= 0.8}
    assert tagged(pipeline(min_score=0.8)(TEXT)) == sure != tagged(nlp(TEXT))


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"pos": ["ADJ"]}, {"old", "long"}),
        ({"pos": "a"}, {"old", "long"}),
        ({"lemmas": ["Judge", "read"]}, {"judge", "read"}),
        ({"lemmas": ["judge", "read"], "pos": ["VERB"]}, {"read"}),
        ({"lemmas": []}, set()),
    ],
)
def test_pos_and_lemmas(config, words):
    assert tagged(pipeline(**config)(TEXT)).keys() == words


def test_overwrite(nlp):
    doc = nlp.make_doc(TEXT)
    doc[0]._.sense = doc[2]._.sense = "mine"
    kept = tagged(pipeline(overwrite=False)(doc))
    assert kept == tagged(nlp(TEXT)) | {"The": "mine", "judge": "mine"}
    assert tagged(pipeline(lemmas=["old"])(doc)).keys() == {"The", "old"}


def test_candidates(nlp):
    token = nlp(TEXT)[3]
    probabilities = [probability for _, probability in token._.sense_candidates]
    assert len(probabilities) == 3 and probabilities == sorted(probabilities, reverse=True)
    assert token._.sense_candidates[0] == [token._.sense, token._.sense_score]
    assert pipeline()(TEXT)[3]._.sense_candidates == []


@pytest.mark.parametrize("config", [{"min_score": 50.0}, {"n_best": -1}, {"pos": ["nouns?"]}])
def test_bad_settings(config):
    with pytest.raises(ConfigError):
        pipeline(**config)


def test_errors_say_what_to_do(tmp_path):
    with pytest.raises(ModelError, match="untrained.*kernel-wsd train"):
        pipeline(model=None)(TEXT)
    with pytest.raises(ModelError, match="no model in"):
        pipeline(model=str(tmp_path))(TEXT)
    finnish = spacy.blank("fi")
    with pytest.raises(ModelError, match="train --lang fi"):
        finnish.add_pipe("kernel_wsd")
        finnish("Koira haukkuu")


def test_saving(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    copies = [
        spacy.load(tmp_path),
        pipeline(model=str(tmp_path)),
        pipeline(model=None).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ]
    assert all(tagged(copy(TEXT)) == tagged(nlp(TEXT)) for copy in copies)


PIECES = ["take", "off", "Bank", "US", "-", " ", "\n\n", ".", '"', "’s", "up", "x-ray", "\u00ad"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20), st.sampled_from(" -"))
def test_any_text(nlp, pieces, joint):
    wsd = nlp.get_pipe("kernel_wsd")
    doc = nlp(joint.join(pieces))
    for token in doc:
        assert (token._.sense is None) == (token._.sense_score is None)
        if token._.sense:
            assert token._.sense in wsd.inventory and 0 < token._.sense_score <= 1
            assert {other._.sense for other in token._.sense_tokens} == {token._.sense}
    for token in doc[:3]:
        explanation = wsd.explain(token)
        assert explanation.sense == token._.sense and bool(explanation.reason) != bool(
            token._.sense
        )


def test_shares_add_up_to_the_real_margin(nlp):
    wsd = nlp.get_pipe("kernel_wsd")
    ambiguous = [token for token in nlp(TEXT) if len(token._.sense_candidates) > 1]
    assert len(ambiguous) > 5
    for token in ambiguous:
        (_, best), (_, second), *_ = token._.sense_candidates
        shares = wsd.explain(token).shares
        assert sum(shares.values()) == pytest.approx(math.log(best / second), abs=1e-4)


def test_a_telling_word_is_credited(nlp):
    explanation = nlp.get_pipe("kernel_wsd").explain(nlp("We rowed to the bank of the river.")[4:5])
    assert dict(explanation.words)["river"] > 0


@pytest.mark.parametrize(
    ("config", "index", "reason"),
    [
        ({}, 1, "a name"),
        ({}, 2, "auxiliary"),
        ({}, 4, "function word"),
        ({}, 5, "not in the inventory"),
        ({}, 6, "punctuation"),
        ({"pos": ["NOUN"]}, 3, "setting"),
        ({"min_score": 1.0}, 3, "min_score"),
    ],
)
def test_reasons_for_no_sense(config, index, reason):
    nlp = pipeline(**config)
    token = nlp("Mrs. Carpenter has taken the zorbling.")[index]
    assert reason in nlp.get_pipe("kernel_wsd").explain(token).reason


def test_explain_and_senses_commands(capsys):
    assert main(["explain", "Two judges sat.", "--word", "judge"]) == 0
    assert "judge%1:18:00::" in capsys.readouterr().out
    assert main(["senses", "geese", "--pos", "noun"]) == 0
    assert capsys.readouterr().out.count("goose%1") == 3
    assert main(["explain", "Two judges sat.", "--word", "jury"]) == main(["senses", "zorb"]) == 1
    assert capsys.readouterr().err.count("kernel-wsd: ") == 2
