"""Whatever a file holds, a reader gives a result or one of our own errors."""

import io
import zipfile
import zlib
from contextlib import suppress

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from spacy_kernel_wsd.corpora.examples import examples_from_rows
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.corpora.senseval.keys import read_key, read_sensemap
from spacy_kernel_wsd.dictionaries.senses_table import read_senses
from spacy_kernel_wsd.dictionaries.senseval import read_spanish_dictionary, read_wordnet_mapping
from spacy_kernel_wsd.errors import WsdError

SAMPLE = (
    b'<?xml version="1.0" encoding="latin-1"?><lexelt item="a.n"><instance id="1">'
    b'<answer senseid="x"/><context>&amp; <head sats="s">a</head> b <sat id="s">c</sat></context>'
    b"</instance></lexelt>"
)
ALL_WORDS = b'<text id="d"><wf>a</wf><instance id="1" lemma="b">b</instance> *T*-1</text>'
DICTIONARY = b'<lexelt item="a.v"><sense id="1" wn="a%2:1::" gloss="x "y""/></lexelt>'
SEMCOR = b'<context filename="a"><wf lemma="a" lexsn="1:01:00::">a</wf></context>'
FRAGMENTS = [bytes([byte]) for byte in b"<>\"'&;,\t\n\r\0\xff/{[#- 09"] + [
    *b"<head> </head> <!-- <![CDATA[ &#xD800; &#9999999; \\ud800 \xef\xbb\xbf \xc2\xb2".split()
]


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(content)))
        patch = draw(st.sampled_from(FRAGMENTS) | st.binary(max_size=4))
        content = content[:start] + patch + content[start + draw(st.integers(0, 6)) :]
    return content


def check(texts):
    for text in texts:
        text.text.encode()
        for instance in text.instances:
            edges = [0, *(edge for part in instance.parts for edge in part), len(text.text)]
            assert edges == sorted(edges)
            assert all(start < end for start, end in instance.parts)


@pytest.mark.parametrize(
    "reader, content",
    [
        (read_labelled, SAMPLE),
        (read_labelled, ALL_WORDS),
        (read_labelled, zipped("s/a.pos", SAMPLE)),
        (read_labelled, zipped("s/tagfiles/a.xml", SEMCOR)),
        (read_labelled, b'text,word,start,end,sense\n"a, b",b,,,1\nc d,,2,3,2\n'),
        (read_labelled, b'text\tword\tsense\n"a b"\tb\t1\n'),
        (read_labelled, b'{"text": "a b", "start": 0, "end": 1, "sense": 1}\n'),
        (read_senses, b"word,sense,pos,definition\na,1,n,x\n"),
        (read_senses, DICTIONARY),
        (read_wordnet_mapping, DICTIONARY),
        (read_spanish_dictionary, b"# x\na#NCMS#1#x#SIN:?#1n#\n"),
        (read_key, b"a a.1 x/0.5 y !! z\na a.2 x\n"),
        (read_sensemap, b"a 2 b\nc\n"),
    ],
    ids=lambda value: getattr(value, "__name__", "file"),
)
@settings(max_examples=150)
@given(draws=st.data())
def test_damaged_files(tmp_path_factory, reader, content, draws):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(draws.draw(damaged(content) | st.binary()))
    with suppress(WsdError):
        result = reader(path)
        assert result is not None
        if reader is read_labelled:
            check(result)


@pytest.fixture(scope="module")
def doc_bin():
    doc = spacy.blank("en")("a b")
    doc.spans["senses"] = [Span(doc, 0, 1, label="x")]
    return zlib.decompress(DocBin(docs=[doc]).to_bytes())


@settings(max_examples=150)
@given(draws=st.data())
def test_damaged_doc_bins(tmp_path_factory, doc_bin, draws):
    path = tmp_path_factory.getbasetemp() / "damaged.spacy"
    path.write_bytes(zlib.compress(draws.draw(damaged(doc_bin))))
    with suppress(WsdError):
        check(read_labelled(path))


COLUMNS = st.sampled_from(["word", "start", "end", "sense", "lemma", "pos", "id"])
CELLS = st.none() | st.integers(-1, 6) | st.floats() | st.text("ab -", max_size=3) | st.just([])


@settings(max_examples=300)
@given(st.text("ab -\u0301\r\n") | st.text(), st.dictionaries(COLUMNS, CELLS))
def test_any_rows(text, cells):
    with suppress(WsdError):
        check(examples_from_rows([{"text": text, **cells}]))
