"""What must hold for every language."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.language import CONTENT, Language
from spacy_kernel_wsd.contexts.spellings import singulars
from spacy_kernel_wsd.inventory.pos import ANY, NOUN
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.model.opening import open_model

WORDS = st.text("abeéßsxzÁ’'-", min_size=1, max_size=8)


@pytest.fixture(scope="module", params=["shipped", "en", "es", "de"])
def language(request):
    if request.param == "shipped":
        return open_model("en").analyser.language
    return bare_language(request.param, stem=5)


@pytest.fixture(scope="module")
def analyser(language):
    return Analyser(language)


def test_it_has_all_that_the_protocol_names(language):
    assert all(hasattr(language, name) for name in dir(Language) if not name.startswith("_"))


@given(WORDS)
def test_spellings(language, word):
    form = language.normalise(word)
    assert language.normalise(form) == form == form.lower()
    assert language.term(word) == language.term(form)
    assert form in singulars(language.plural(form))
    assert all(base != "" for base in language.bases(form))


@given(st.lists(WORDS | st.sampled_from(["de", "of", "the", "der"]), min_size=1, max_size=5))
def test_the_head_is_one_of_the_words(language, words):
    assert 0 <= language.head_word(words) < len(words)


@given(st.lists(st.lists(WORDS | st.sampled_from(["a b", "c_d e", "\n"]), max_size=6), max_size=3))
def test_tokens_point_at_their_text_whatever_the_batch(analyser, texts):
    docs = [Doc(analyser.tokenizer.vocab, words) for words in texts]
    tokens = analyser.read(docs)
    places = zip(tokens.docs, tokens.offsets, tokens.ends, strict=True)
    assert [docs[doc].text[start:end] for doc, start, end in places] == tokens.spellings
    assert (tokens.docs[tokens.heads] == tokens.docs).all()
    alone = [lemma for doc in docs for lemma in analyser.read([doc]).lemmas]
    assert alone == list(tokens.lemmas)


def test_coarse_tags_give_the_classes(language):
    doc = Doc(spacy.blank(language.code).vocab, ["the", "dog"], pos=["DET", "NOUN"])
    tokens = Analyser(language).read([doc])
    assert np.array_equal(tokens.classes, [ANY, NOUN]) and not tokens.roles[0] & CONTENT
