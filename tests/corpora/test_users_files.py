import csv

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.examples import examples_from_rows, read_examples
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.dictionaries.senses_table import read_senses
from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.files.cells import protect, unprotect
from spacy_kernel_wsd.files.reading import MAX_BYTES

CLEAN = 'text,word,sense\n"A café, a crane",crane,01\nThe crane flew,crane,NA\n'


def summary(texts):
    return [
        (text.text, [text.text[a:b] for a, b in each.parts], each.lemma, each.senses)
        for text in texts
        for each in text.instances
    ]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig").replace(b"\n", b"\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        f"My text, labelled\n\n{CLEAN}\n,,\n".encode(),
        "sep=;\nText;Word;SENSE;\nA café, a crane;crane;01;\nThe crane flew;crane;NA;".encode(),
        'text, word, sense\n "A café, a crane", crane , 01\nThe crane flew , crane, NA '.encode(),
        "\ttext\tword\tsense\n0\tA café, a crane\tcrane\t01\n1\tThe crane flew\tcrane\tNA".encode(),
        rb'{"Text": "A caf\u00e9, a crane", "word": "crane", "sense": "01"}'
        b'\n\n{"text": "The crane flew", "word": "crane", "sense": "NA", "meta": [1]}',
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "x.csv").write_bytes(saved)
    assert summary(read_labelled(tmp_path / "x.csv")) == [
        ("A café, a crane", ["crane"], "crane", ("01",)),
        ("The crane flew", ["crane"], "crane", ("NA",)),
    ]


def test_unquoted_tsv_keeps_its_rows_apart(tmp_path):
    (tmp_path / "x.tsv").write_text('text\tword\tsense\n"A crane\tcrane\ta\nA crane"\tcrane\tb\n')
    assert [text.text for text in read_examples(tmp_path / "x.tsv")] == ['"A crane', 'A crane"']


@pytest.mark.parametrize(
    "saved, message",
    [
        ("text,word,sense\n他去,crane,a".encode("gbk"), "not UTF-8, and its bytes do not show"),
        (b"text,word,sense\nA crane, yes,crane,a\n", "line 2: has more cells"),
        (b'text,word,sense\n"A crane,crane,a\nA crane,crane,b\n', "line 2: a quoted cell"),
        (b"sentence,word,sense\nA crane,crane,a\n", "no header.*`text`"),
        (b"text,sense\nA crane,a\n", "no target"),
        (b"text,word,Word\n", "same name"),
        (b'[{"text": "a"},\n', "line 1: is not whole JSON"),
        (b"PK\x03\x04", "damaged zip"),
        (b"", "is empty"),
    ],
)
def test_unusable_files_name_the_cause(tmp_path, saved, message):
    (tmp_path / "x.csv").write_bytes(saved)
    with pytest.raises(DataError, match=message):
        read_labelled(tmp_path / "x.csv")


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "x.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(DataError, match="500 MB"):
        read_labelled(tmp_path / "x.csv")


def test_bad_rows_are_listed_together(tmp_path):
    (tmp_path / "x.csv").write_text(
        'text,word,start,end,sense\n"A\ncrane",crane,,,a\nA bird,crane,,,a\n'
        "Crane to crane,crane,,,a\n"
        'A crane,,2,9,a\nA crane,,2,6,a\n"A\ncrane",,2,7,b\nThe crane,crane,0,3,a\n'
    )
    with pytest.raises(DataError) as error:
        read_examples(tmp_path / "x.csv")
    causes = ["not in the text", "2 times", "range", "not a whole word", "conflicts", "'The'"]
    problems = str(error.value).splitlines()
    for line, cause, problem in zip([4, 5, 6, 7, 8, 10], causes, problems, strict=True):
        assert f"line {line}:" in problem and cause in problem


@pytest.mark.parametrize(
    "text, word, target, lemma",
    [
        ("Interest-rates rose", "interest rate", "Interest-rates", "interest_rate"),
        ("She ran home", "run", "ran", "run"),
        ("Ms Lee has MS.", "MS", "MS", "ms"),
        ("C and C++ code", "C++", "C++", "c++"),
        ("the cafe\u0301 shut", "café", "cafe\u0301", "café"),
        ("他去银行了", "银行", "银行", "银行"),
        ("a bankrupt bank's loan", "bank", "bank", "bank"),
    ],
)
def test_finding_the_word(text, word, target, lemma):
    rows = [{"text": text, "word": word, "sense": 1}]
    texts = examples_from_rows(rows, lambda form: ["run"] if form == "ran" else [])
    assert summary(texts) == [(text, [target], lemma, ("1",))]


def test_offsets_with_no_word_and_no_label():
    rows = [{"text": "  A crane", "start": 4.0, "end": 9, "sense": float("nan")}]
    assert summary(examples_from_rows(rows)) == [("A crane", ["crane"], "", ())]


@given(st.text("=+-@' \t\r\n\",;ab", max_size=8))
def test_our_spreadsheets_read_back(tmp_path_factory, before):
    assert unprotect(protect(before)) == before
    assert not protect(before).lstrip().startswith(tuple("=+-@"))
    path, text = tmp_path_factory.getbasetemp() / "written.csv", f"{before} crane"
    with path.open("w", newline="") as file:
        row = [protect(text), len(text) - 5, len(text), protect("-1")]
        csv.writer(file).writerows([["text", "start", "end", "sense"], row])
    assert summary(read_examples(path)) == [(text.strip(), ["crane"], "", ("-1",))]


def test_senses_file(tmp_path):
    path = tmp_path / "senses.csv"
    path.write_text("Word;Sense;POS;Definition\nInterest Rate;01;n;a price\n")
    found = [each[:5] for each in read_senses(path)]
    assert found == [("interest_rate", "01", "NOUN", "a price", f"{path}, line 2")]
    path.write_text("word,sense,definition\na,1,x\na,1,y\n")
    with pytest.raises(DataError, match="line 3: .*defined differently"):
        read_senses(path)


def test_doc_bin_with_spans(tmp_path):
    nlp = spacy.blank("en")
    texts = examples_from_rows([{"text": "A crane", "word": "crane", "sense": "bird"}])
    docs = [*to_docs(texts, nlp), nlp("A bass"), nlp("A bass")]
    for doc in docs[1:]:
        doc.spans["senses"] = [Span(doc, 1, 2, label="fish")]
    DocBin(docs=docs).to_disk(tmp_path / "x.spacy")
    fish = ("A bass", ["bass"], "", ("fish",))
    assert summary(read_labelled(tmp_path / "x.spacy")) == [*summary(texts), fish, fish]


def test_doc_bin_with_token_senses(tmp_path):
    doc = spacy.blank("en")("Turn the interest rate down")
    verb = "turn_down%2:30:00::"
    for index, sense in {0: verb, 2: "price", 3: "price", 4: verb}.items():
        doc.user_data["._.", "sense", doc[index].idx, None] = sense
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "x.spacy")
    assert [each[1:] for each in summary(read_labelled(tmp_path / "x.spacy"))] == [
        (["Turn", "down"], "turn_down", (verb,)),
        (["interest rate"], "", ("price",)),
    ]
    DocBin(docs=[doc]).to_disk(tmp_path / "x.spacy")
    with pytest.raises(DataError, match="store_user_data"):
        read_labelled(tmp_path / "x.spacy")
