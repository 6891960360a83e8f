"""A user's senses compete with their words' other meanings."""

import numpy as np
import pytest
import spacy

from spacy_kernel_wsd import train
from spacy_kernel_wsd.corpora.examples import examples_from_rows
from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.evaluation.breakdown import run_test_set
from spacy_kernel_wsd.model.rivals import evidence

GLOSSARY = [
    {"word": "Python", "sense": "language", "definition": "a programming language"},
    {"word": "Slack", "sense": "chat", "definition": "a messaging application for teams"},
    {"word": "MS", "sense": "disease", "definition": "multiple sclerosis"},
    {"word": "kubelet", "sense": "agent", "definition": "the agent that runs on each node"},
]
CLOUD = [
    {"word": "cloud", "sense": "computing", "text": text}
    for text in (
        "We moved our servers to the cloud last year.",
        "The backups are stored in the cloud.",
        "Running the database in the cloud cut our costs.",
        "The app syncs your photos with the cloud.",
        "Customers can deploy the software to any cloud.",
    )
]


def sense_of(nlp, text, word):
    return next(token._.sense for token in nlp(text) if token.text == word)


@pytest.fixture(scope="module")
def glossary(tmp_path_factory):
    folder = tmp_path_factory.mktemp("glossary") / "model"
    train(senses=GLOSSARY, output=folder)
    return spacy.load(folder)


@pytest.mark.parametrize(
    ("text", "word", "sense"),
    [
        ("The script is written in Python.", "Python", "language"),
        ("Python code is easy to read.", "Python", "language"),
        ("The python swallowed a goat.", "python", None),
        ("Send me a message on Slack.", "Slack", "chat"),
        ("He wore grey slacks.", "slacks", None),
        ("She was diagnosed with MS in May.", "MS", "disease"),
        ("MS JONES CAME IN.", "MS", None),
        ("A kubelet swam in the lake.", "kubelet", "agent"),
    ],
)
def test_a_glossary_leaves_other_meanings_alone(glossary, text, word, sense):
    assert sense_of(glossary, text, word) == sense


def test_without_abstaining_every_use_is_claimed(glossary):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("kernel_wsd", config={"model": None, "abstain": False})
    component.sense_model = glossary.get_pipe("kernel_wsd").sense_model
    doc = nlp("The python swallowed a goat.")
    assert doc[1]._.sense == "language"
    assert doc[1]._.sense_score < 0.5
    assert "none of its senses fits" in glossary.get_pipe("kernel_wsd").explain(doc[1]).reason


def test_one_sense_on_a_base_keeps_the_others():
    nlp, text = train(CLOUD, base="en").nlp, "Dark clouds brought rain."
    assert sense_of(nlp, "Our data is processed in the cloud.", "cloud") == "computing"
    assert sense_of(nlp, text, "clouds") == "cloud%1:17:00::"
    assert nlp.get_pipe("kernel_wsd").explain(nlp(text)[1]).sense == "cloud%1:17:00::"


def test_a_sense_added_to_an_own_base_keeps_that_ones(tmp_path):
    first = [{"word": "zorb", "sense": "bird", "definition": "a bird that nests in marshes"}]
    second = [{"word": "zorb", "sense": "loan", "definition": "a bank loan at high interest"}]
    train(senses=first, output=tmp_path / "first")
    nlp = train(senses=second, base=tmp_path / "first").nlp
    assert sense_of(nlp, "The bank repaid the zorb with interest.", "zorb") == "loan"
    assert sense_of(nlp, "A zorb flew to its nest and laid eggs.", "zorb") == "bird"


@pytest.mark.parametrize("none", ["none", "NONE", "-"])
@pytest.mark.parametrize("lang", ["en", "xx"])
def test_examples_may_have_none_of_the_senses(none, lang):
    clues = {"mine": ["rust", "bolt", "steel"], none: ["sugar", "cream", "cake"]}
    rows = [
        {"word": "zorb", "sense": sense, "text": f"{first} and {second} zorb"}
        for sense, words in clues.items()
        for first in words
        for second in words
    ]
    nlp, report = train(rows, lang=lang)
    assert sense_of(nlp, "steel bolt zorb", "zorb") == "mine"
    assert sense_of(nlp, "cream cake zorb", "zorb") is None
    assert list(nlp.get_pipe("kernel_wsd").inventory) == ["mine"]
    assert report.words[0].counts == {"mine": 9, "none": 9}


def test_a_senses_file_can_make_none_a_sense():
    senses = [{"word": "zorb", "sense": "none", "definition": "no zorb at all"}]
    nlp = train([{"word": "zorb", "sense": "none", "text": "A zorb."}], senses=senses).nlp
    assert sense_of(nlp, "A zorb.", "zorb") == "none"


def test_one_example_does_not_swamp_the_definitions():
    senses = [
        {"word": "crane", "sense": "1", "definition": "a tall wading bird of lakes and marshes"},
        {"word": "crane", "sense": "2", "definition": "a machine that lifts heavy loads"},
    ]
    nlp = train([{"word": "crane", "sense": "1", "text": "A crane flew."}], senses=senses).nlp
    assert sense_of(nlp, "The crane lifted the steel beams onto the truck.", "crane") == "2"
    assert sense_of(nlp, "The crane laid its eggs by the lake.", "crane") == "1"


def test_a_split_verb_is_labelled_by_its_name():
    rows = [
        {"word": "pick up", "sense": "lift", "text": "She picked the heavy box up."},
        {"word": "pick up", "sense": "learn", "text": "He picked up some French."},
    ]
    nlp, report = train(rows)
    assert report.words[0].counts == {"lift": 1, "learn": 1}
    assert [token.text for token in nlp("She picked the box up.")[1]._.sense_tokens] == [
        "picked",
        "up",
    ]
    with pytest.raises(DataError, match="not in the text"):
        train([{"word": "pick up", "sense": "lift", "text": "She picked it, and stood up."}])


def test_the_evidence_by_hand():
    standings = np.array([[0.5, 1.0, 1.01], [0.5, 0.0, 0.01]])
    found = np.exp(evidence(np.array([0, 0]), np.log([3.0, 1.0]), standings))
    assert found[0] == pytest.approx([3 / 2 + 0.001, (0.5 / 2 + 0.02) / 0.52, 2, 1])


def test_an_abbreviation_keeps_its_plural_and_its_only_meaning():
    senses = [
        {"word": "PR", "sense": "request", "definition": "pull request"},
        {"word": "KPI", "sense": "figure", "definition": "key performance indicator"},
    ]
    nlp = train(senses=senses).nlp
    assert sense_of(nlp, "Please review and merge my PRs on GitHub.", "PRs") == "request"
    assert sense_of(nlp, "Revenue is our main KPI this quarter.", "KPI") == "figure"
    assert sense_of(nlp, "We track three KPIs.", "KPIs") == "figure"
    assert sense_of(nlp, "Prs is no word.", "Prs") is None


def test_rows_labelled_none_are_not_scored_and_are_not_enough(glossary):
    rows = [
        {"word": "Python", "sense": "language", "text": "It is written in Python."},
        {"word": "python", "sense": "None", "text": "The python ate a goat."},
    ]
    results = run_test_set(glossary, examples_from_rows(rows)).results
    assert (results["total"], results["f"]) == (1, 1)
    with pytest.raises(DataError, match="No example has a sense"):
        train(rows[1:])


def test_a_use_that_was_turned_away_is_explained_as_such():
    rows = [{"word": "zorb", "sense": "ball", "text": f"The zorb rolled {x}."} for x in "ab"]
    rows += [{"word": "zorb", "sense": "none", "text": f"Ask Mr Zorb about {x}."} for x in "ab"]
    nlp = train(rows, base="en").nlp
    token = nlp("Ask Mr Zorb about it.")[2]
    explanation = nlp.get_pipe("kernel_wsd").explain(token)
    assert token._.sense is None and explanation.sense is None and explanation.unlisted > 0.5


@pytest.mark.parametrize(
    "word, definition, text",
    [
        ("school", "a place where children are taught", "The school was closed on Monday."),
        ("city", "a large town", "The city has cut its budget."),
        ("company", "a business organisation", "The company announced its results."),
    ],
)
def test_the_ordinary_meaning_in_other_words_is_no_rival(word, definition, text):
    nlp = train(senses=[{"word": word, "sense": "mine", "definition": definition}]).nlp
    assert nlp(text)[1]._.sense == "mine"
