"""The small tagger learns a pipeline's tags and lemmas."""

import pytest
from handmade import ANALYSER, tagged

from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.languages.english.language import English
from spacy_kernel_wsd.training.tagger import learn_tagger

SEEN, TOOL = "we/PRP saw/VBD/see the/DT mice/NNS/mouse", "the/DT saw/NN fell/VBD/fall"


@pytest.fixture(scope="module")
def analyser():
    # A few of the pipeline's lemmas are wrong.
    texts = [SEEN, TOOL] * 10 + [SEEN.replace("mouse", "mic")] * 4
    return Analyser(English(tagger=learn_tagger(ANALYSER.read(list(map(tagged, texts))))))


@pytest.mark.parametrize("text", [SEEN, TOOL])
def test_raw_text_gets_the_usual_tags_and_lemmas(analyser, text):
    doc = tagged(text)
    found, expected = analyser.read_texts([doc.text]), ANALYSER.read([doc])
    assert found.tags.tolist() == expected.tags.tolist()
    assert found.lemmas.tolist() == expected.lemmas.tolist()
