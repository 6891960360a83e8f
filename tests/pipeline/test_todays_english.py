"""Names, headlines, look-alike words and new meanings, on the shipped model."""

import pytest
import spacy

PIPELINES = ["blank:en", pytest.param("en_core_web_sm", marks=pytest.mark.external)]


@pytest.fixture(scope="module", params=PIPELINES)
def nlp(request):
    nlp = spacy.load(request.param)
    nlp.add_pipe("kernel_wsd")
    return nlp


def sense(nlp, text, word):
    return next(token._.sense_info for token in nlp(text) if token.text == word)


@pytest.mark.parametrize(
    ("text", "word", "start"),
    [
        ("She flew to Spain last week.", "Spain", "spain%1"),
        ("He was tested for HIV.", "HIV", "hiv%1"),
        ("The US signed the treaty.", "US", "us%1"),
        ("She speaks Polish.", "Polish", "polish%1:10"),
        ("The Fed cut rates.", "Fed", "fed%1:14"),
        ("He lives in South Africa.", "Africa", "south_africa%1"),
        ("Bank Raises Interest Rates.", "Raises", "raise%2"),
        ("Fed Holds Rates Steady", "Fed", "fed%1"),
        ("java memory leak", "java", "java%1:10"),
        ("how to treat a cold", "cold", "cold%1"),
        ("Dogs bark.", "Dogs", "dog%1"),
        ("Babies cry.", "cry", "cry%2"),
        ("They built two military bases.", "bases", "base%1"),
        ("The men swung their axes.", "axes", "ax"),
        ("You must saw the branch.", "saw", "saw%2"),
        ("The race tests your stamina.", "stamina", "stamina%1"),
        ("The court awarded damages.", "damages", "damages%1"),
        ("The shop sells leather goods.", "goods", "good"),
        ("They are the heirs apparent.", "heirs", "heir_apparent%1"),
        ("The runners-up got medals.", "runners", "runner-up%1"),
        ("We shivered in the raw wind.", "raw", "raw%"),
        ("They plan to found a school.", "found", "found%2"),
        ("It is as well made as the other.", "well", "well%"),
    ],
)
def test_the_word_is_found(nlp, text, word, start):
    assert sense(nlp, text, word).key.startswith(start)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Apple released a new iPhone.", "Apple"),
        ("Trump signed the order.", "Trump"),
        ("The NHS is short of nurses.", "NHS"),
        ("The app runs on iOS.", "iOS"),
        ("The clip went viral.", "viral"),
        ("We keep our files in the cloud.", "cloud"),
        ("She deleted the tweet.", "tweet"),
    ],
)
def test_what_wordnet_lacks_gets_no_sense(nlp, text, word):
    assert sense(nlp, text, word) is None


@pytest.mark.xfail(reason="the tag decides, and a two-word sentence or a particle can mislead it")
@pytest.mark.parametrize(
    ("text", "word", "start"),
    [("Dogs bark.", "bark", "bark%2"), ("She ran up the hill.", "ran", "run%2")],
)
def test_known_misreadings(nlp, text, word, start):
    assert sense(nlp, text, word).key.startswith(start)


def test_explain_names_the_modern_meaning_and_its_setting(nlp):
    text, modern = "The clip went viral.", spacy.blank("en")
    modern.add_pipe("kernel_wsd", config={"inventory": "modern"})
    meaning, reason = sense(modern, text, "viral"), nlp.get_pipe("kernel_wsd").explain(nlp(text)[3])
    assert meaning.key not in nlp.get_pipe("kernel_wsd").inventory
    assert meaning.definition in reason.reason
    assert 'inventory="modern"' in reason.reason


def test_old_senses_of_those_words_stay(nlp):
    assert sense(nlp, "Flu is a viral disease of the lungs.", "viral").key == "viral%3:01:00::"
    assert sense(nlp, "She ate an apple.", "apple").key == "apple%1:13:00::"


def test_an_only_sense_is_not_certain(nlp):
    assert 0.5 < nlp("She lost her umbrella in Spain.")[5]._.sense_score < 1
