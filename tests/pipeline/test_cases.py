"""Kinds of input that break sense taggers, on the shipped model."""

import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin

TEXTS = [
    "The judge read the sentence aloud, and the court rose.",
    "She picked the parcel up and drove to the post office.",
    "Heavy rain flooded the fields along the river.",
]


@pytest.fixture(
    scope="module", params=["blank:en", pytest.param("en_core_web_sm", marks=pytest.mark.external)]
)
def nlp(request):
    nlp = spacy.load(request.param)
    nlp.add_pipe("kernel_wsd", config={"n_best": 100})
    return nlp


def senses(doc):
    return [token._.sense for token in doc if not token.is_space]


def results(doc):
    return [(token._.sense, token._.sense_score) for token in doc]


def lemmas(doc):
    return {token.text: token._.sense_info and token._.sense_info.lemma for token in doc}


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("text", ["The flurbs glorped.", "would of the", "", "\n\n", " ", "?!"])
def test_nothing_to_tag(nlp, text):
    assert not any(senses(nlp(text)))


def test_numerals_and_short_sentences(nlp):
    assert lemmas(nlp("We own six lamps."))["lamps"] == "lamp"


def test_satellites_keep_their_keys(nlp):
    candidates = nlp("She is an able lawyer.")[3]._.sense_candidates
    assert {key[:6] for key, _ in candidates} == {"able%3", "able%5"}


def test_the_same_word_twice(nlp):
    doc = nlp("The bank raised its rates. We rowed to the bank of the river.")
    assert (doc[1]._.sense, doc[10]._.sense) == ("bank%1:14:00::", "bank%1:17:01::")
    assert nlp("They fished from the bank of the river.")[4]._.sense == "bank%1:17:01::"


@pytest.mark.parametrize(
    ("text", "lemma", "words"),
    [
        ("The plane took off.", "take_off", "took off"),
        ("He turned the offer down.", "turn_down", "turned down"),
        ("They called the whole long meeting off.", "call_off", "called off"),
        ("She picked the heavy box up.", "pick_up", "picked up"),
        ("He put his coat on.", "put_on", "put on"),
        ("the interest rate", "interest_rate", "interest rate"),
        ("a well-known actor", "well-known", "well - known"),
        ("e-mail", "e-mail", "e - mail"),
    ],
)
def test_multiwords(nlp, text, lemma, words):
    tagged = [token for token in nlp(text) if (token._.sense or "").startswith(f"{lemma}%")]
    assert [token.text for token in tagged] == words.split()
    assert len({token._.sense for token in tagged}) == 1
    assert all(token._.sense_tokens == tagged for token in tagged)


def test_words_that_only_look_like_a_multiword(nlp):
    assert lemmas(nlp("She walked in the garden."))["walked"] == "walk"
    assert nlp("He took the cup off the shelf.")[1]._.sense.startswith("take%2")


def test_auxiliaries_and_names(nlp):
    found = lemmas(nlp("Mr. Baker has left."))
    assert (found["Baker"], found["has"], found["left"]) == (None, None, "leave")
    assert lemmas(nlp("The show was called off by its co-founder.")).items() >= {
        ("was", None),
        ("co", None),
    }
    assert lemmas(nlp("She has two cats."))["has"] == "have"


@pytest.mark.parametrize(
    ("odd", "plain"),
    [
        ("BANK RAISES RATES", "bank raises rates"),
        ("“The dog’s collar is red,” he said.", '"The dog\'s collar is red," he said.'),
        ("the interest\u00a0rate rose", "the interest rate rose"),
        (unicodedata.normalize("NFD", "We met at the café."), "We met at the cafe."),
    ],
)
def test_capitals_and_typography(nlp, odd, plain):
    assert [*filter(None, senses(nlp(odd)))] == [*filter(None, senses(nlp(plain)))] != []


def test_plurals_with_a_sense_of_their_own(nlp):
    candidates = dict(nlp("He put on his glasses.")[4]._.sense_candidates)
    assert {"glasses%1:06:00::", "glass%1:06:00::"} <= candidates.keys()
    assert 0.9 < sum(candidates.values()) < 1


def test_a_long_document_with_no_sentence_break():
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd")
    doc = nlp("the old dog chased a red ball and " * 12_500)
    assert senses(doc[-808:-800]) == senses(doc[800:808])
    assert doc[-2]._.sense.startswith("ball%1")


def test_batch_mates_and_threads_change_nothing(nlp):
    wsd = nlp.get_pipe("kernel_wsd")
    expected = [results(nlp(text)) for text in TEXTS]
    assert [results(doc) for doc in wsd.pipe(nlp(text) for text in TEXTS)] == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: results(nlp(text)), TEXTS * 20)) == expected * 20


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_with_no_import_first(method):
    code = f"""
import multiprocessing, spacy
multiprocessing.set_start_method({method!r})
nlp = spacy.blank("en")
nlp.add_pipe("kernel_wsd")
read = lambda docs: [(token._.sense, token._.sense_score) for doc in docs for token in doc]
alone = read(map(nlp, {TEXTS}))
print(alone == read(nlp.pipe({TEXTS}, n_process=2, batch_size=1)), alone[1][0][:7])
"""
    assert run_python(code) == "True judge%1"


def test_imports():
    code = """
import sys, spacy
heavy = lambda: [name for name in ("numba", "sklearn", "nltk") if name in sys.modules]
spacy.blank("de")
print(heavy())
nlp = spacy.blank("en")
nlp.add_pipe("kernel_wsd")
nlp("A short note.")[2]._.sense_info.hypernyms
print(heavy())
"""
    assert run_python(code) == "[]\n['numba']"


def test_saved_docs(nlp):
    doc = nlp(TEXTS[1])
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    names = ["sense", "sense_score", "sense_parts"]
    copies = [
        *DocBin().from_bytes(stored).get_docs(nlp.vocab),
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        Doc(nlp.vocab).from_json(doc.to_json(underscore=names)),
        pickle.loads(pickle.dumps(doc)),
        Doc.from_docs([nlp(TEXTS[0]), doc])[-len(doc) :],
    ]
    for copy in copies:
        assert results(copy) == results(doc)
        assert [token.text for token in copy[1]._.sense_tokens] == ["picked", "up"]
    assert nlp("of the").to_json(underscore=["sense"])["text"] == "of the"


def test_senses_stay_on_their_tokens_after_a_merge(nlp):
    doc = nlp(TEXTS[2])
    before = senses(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert senses(doc)[1:] == before[2:]


def test_matcher(nlp):
    matcher, doc = Matcher(nlp.vocab), nlp(TEXTS[2])
    matcher.add("RIVER", [[{"_": {"sense": {"IN": ["river%1:17:00::"]}}}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["river"]
