"""Capitals, line breaks and other languages, which English's rules settle for any model."""

import pytest
import spacy

from spacy_kernel_wsd.contexts.tokens import LOWERED, SHOUTED, TITLED


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd")
    return nlp


def lemmas(doc):
    return [token._.sense_info.lemma for token in doc if token._.sense]


@pytest.mark.parametrize(
    ("text", "styles"),
    [
        ("Storm Closes the Port.", [TITLED] * 5),
        ("I met Bill Baker.", [0] * 5),
        ("Storm Closes Port\nIt rained.", [TITLED] * 3 + [0] * 3),
        ("Do NOT RUN here", [0, SHOUTED, SHOUTED, 0]),
        ("cheap flights", [LOWERED] * 2),
    ],
)
def test_the_style_of_each_line(nlp, text, styles):
    tokens = nlp.get_pipe("kernel_wsd").sense_model.analyser.read_texts([text])
    assert (tokens.cases & LOWERED).tolist() == styles


@pytest.mark.parametrize(
    "text", ["Council Approves New Budget.", "Council Approves New Budget\nIt"]
)
def test_a_headline_with_a_stop_or_above_its_body(nlp, text):
    assert lemmas(nlp(text)) == ["council", "approve", "new", "budget"]


def test_abbreviations_and_entities_are_no_words(nlp):
    assert lemmas(nlp("The GBS and the AMS &amp; their CDs")) == ["cd"]


def test_a_word_that_is_hyphenated_at_a_lines_end(nlp):
    assert lemmas(nlp("an inter-\nnational treaty")) == ["international"] * 2 + ["treaty"]


@pytest.mark.parametrize(
    "text",
    [
        "Die Regierung hat die neuen Regeln vorgestellt. Die Bank war nicht dabei.",
        "Le chat a mangé du pain dans le coin de la table. La nation attend son tour.",
    ],
)
def test_another_language_gets_no_senses_but_english_beside_it_does(nlp, text):
    doc = nlp(f"{text} That is the whole story.")
    assert lemmas(doc)[-1] == "story" and not lemmas(doc[:-6])
    word = next(token for token in doc if token.text in ("Bank", "table"))
    assert "another language" in nlp.get_pipe("kernel_wsd").explain(word).reason
