"""However a file is saved, each reader gives what it was meant to hold."""

import io
import json
import sys

import openpyxl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from saving import saved_table, saved_text

from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.corpora.senseval.keys import key_line, read_key, read_sensemap
from spacy_kernel_wsd.dictionaries.senses_table import read_senses
from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.files.reading import read_text
from spacy_kernel_wsd.files.streams import STDIN, read_documents
from spacy_kernel_wsd.files.tables import WRITTEN_SUFFIXES, encode_table, read_rows

TEXTS = ["The café’s crane lifted it, slowly.", 'A "naïve" crane; it flew | fell.']
DOCUMENTS = [{"id": "1.10", "text": TEXTS[0]}, {"id": "007", "text": TEXTS[1]}]
EXAMPLES = [
    {"text": TEXTS[0], "start": 11, "end": 16, "sense": "01"},
    {"text": TEXTS[1], "start": 10, "end": 15, "sense": 2},
]
SENSES = [{"word": "café", "sense": "1.10", "definition": "a small, naïve restaurant"}]
SAMPLE = """<?xml version="1.0" encoding="UTF-8"?>\n<lexelt item="crane.n"><instance id="1">
<answer senseid="a"/><context>The café’s <head>crane</head>\nfell.</context></instance></lexelt>"""
ALL_WORDS = '<text id="d">\nThe café’s\n<head id="1">crane</head> fell.</text>'


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")

    def save(suffix, content):
        (folder / f"a{suffix}").write_bytes(content)
        return folder / f"a{suffix}"

    return save


def targets(path):
    return [
        (text.text, text.text[slice(*each.parts[0])], *each.senses)
        for text in read_labelled(path)
        for each in text.instances
    ]


def piped(content):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
        return [each[:2] for each in read_documents([STDIN], pytest.fail)]


@given(saved_table(EXAMPLES))
def test_examples(save, file):
    assert targets(save(*file)) == [(TEXTS[0], "crane", "01"), (TEXTS[1], "crane", "2")]


@given(saved_table(SENSES))
def test_senses(save, file):
    (found,) = read_senses(save(*file))
    assert (found.word, found.sense, found.definition) == tuple(SENSES[0].values())


@given(saved_table([{"word": "café", "synset": 12}]))
def test_synonyms(save, file):
    (row,) = read_rows(save(*file), ["word", "synset"])
    assert (row.get("word"), row.get("synset")) == ("café", "12")


@given(saved_table(DOCUMENTS))
def test_documents_from_a_file_and_a_pipe(save, file):
    expected = [tuple(each.values()) for each in DOCUMENTS]
    assert [each[:2] for each in read_documents([save(*file)], pytest.fail)] == expected
    if not file[0].startswith(".csv"):  # With no suffix, `|` does not make a table.
        assert piped(file[1]) == expected


@given(saved_text("Images, text, sound\nThe café’s crane.", ".txt"))
def test_prose_in_a_pipe(file):
    ((_, text),) = piped(file[1])
    assert text.splitlines() == ["Images, text, sound", "The café’s crane."]


@given(saved_text(SAMPLE, ".xml"), saved_text(ALL_WORDS, ".xml"))
def test_markup(save, sample, all_words):
    assert targets(save(*sample)) == [("The café’s crane fell.", "crane", "a")]
    assert targets(save(*all_words)) == [("The café’s crane fell.", "crane")]


@given(st.data())
def test_keys_maps_and_dictionaries(save, data):
    def saved(text, suffix):
        return save(*data.draw(saved_text(text, suffix)))

    key = read_key(saved("café.1 a/0.2 b\ncafé.2 c\n", ".key"), ["café.1", "café.2"])
    assert key == {"café.1": ("b", "a"), "café.2": ("c",)}
    assert read_sensemap(saved("café 2 a\nb\n", ".map")) == {"café": "a", "b": "b"}
    dictionary = '<lexelt item="canal.n">\n<sense id="1" gloss="cauce pequeño"/></lexelt>'
    for text, suffix in ("canal#NCMS#1#cauce pequeño#\n", ".dict"), (dictionary, ".xml"):
        assert read_senses(saved(text, suffix))[0][:4] == ("canal", "1", "NOUN", "cauce pequeño")


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("plain words\n" * 50_000 + "“Señor Müller’s café” – £5.", "cp1252"),
        ("Кран поднял тяжёлую балку.\nБанк закрыт в среду.\nДети играли у реки.", "cp1251"),
        ("クレーンが梁を持ち上げた。\n銀行は水曜日に閉まっていた。", "cp932"),
        ("Żuraw podniósł ciężką belkę.\nŁódź płynie wzdłuż brzegu.", "cp1250"),
        ("Jeřáb zvedl těžký nosník.\nDěti si hrály na břehu řeky.", "cp1250"),
        ("A hűvös erdő mögött nő a fű.\nŐszi esőben őrzik a tűzifát.", "cp1250"),
        ("Djeca će večeras čekati kod kuće.\nMeđutim, vlak već kreće.", "cp1250"),
        ("Vinç ağır kirişi kaldırdı.\nÇocuklar ırmağın kıyısında oynadı.", "cp1254"),
        ("Vaikai žaidė prie upės.\nKranas pakėlė sunkią siją į viršų.", "cp1257"),
        ("Ο γερανός σήκωσε το δοκάρι.\nΗ τράπεζα είναι κλειστή.", "cp1253"),
        ("Hän käveli tänään pitkään järven jäällä.\nSää näyttää hyvältä.", "cp1252"),
        ("It’s a bank.", "cp1252"),
    ],
    ids=lambda value: value[:6],
)
def test_code_pages(save, caplog, text, encoding):
    assert read_text(save(".txt", text.encode(encoding))) == text
    assert f"read as {encoding}" in caplog.text


@pytest.mark.parametrize(
    "data", ["The café isn’t open.".encode("mac_roman"), b"%PDF\n" + bytes(range(256)) * 4]
)
def test_a_doubtful_encoding_is_refused(save, data):
    with pytest.raises(DataError, match="is not UTF-8"):
        read_text(save(".txt", data))


def test_long_numbers_keep_their_digits(tmp_path):
    book = openpyxl.Workbook()
    for cells in ("id", "text"), (1234567890123456, "a"):
        book.active.append(cells)
    book.save(tmp_path / "a.xlsx")
    assert read_rows(tmp_path / "a.xlsx", ["id"])[0].get("id") == "1234567890123456"
    # As a number, it could not be written to a DocBin.
    assert piped(b'{"id": %d, "text": "a"}' % 2**70) == [(str(2**70), "a")]


def test_merged_cells_hold_for_each_row(tmp_path):
    book = openpyxl.Workbook()
    for cells in ("word", "sense"), ("crane", "bird"), (None, "machine"):
        book.active.append(cells)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    found = [each[:2] for each in read_senses(tmp_path / "a.xlsx")]
    assert found == [("crane", "bird"), ("crane", "machine")]


def test_json_numbers_stay_as_written():
    assert piped(
        b'{"id": 1.10, "text": "a"}\n{"id": 1e3, "text": "b"}\n{"id": 7, "text": "c"}'
    ) == [
        ("1.10", "a"),
        ("1e3", "b"),
        (7, "c"),
    ]


@given(saved_table(EXAMPLES), st.data())
def test_a_cut_file_gives_its_start_or_our_error(save, file, data):
    path = save(file[0], file[1][: data.draw(st.integers(0, len(file[1])))])
    try:
        found = targets(path)
    except DataError as error:
        assert str(path) in str(error)
    else:
        assert found[0][0] in TEXTS[0] and len(found) <= len(TEXTS)


BITS = [*"=+-@' \t\r\n\",;é😀\\\x0b\u2028", "_x000D_", "{=1}", "http://a.b", "<r>", "</r>"]


@pytest.mark.parametrize("suffix", WRITTEN_SUFFIXES)
@given(st.lists(st.sampled_from(BITS), max_size=5).map("".join))
def test_tables_that_we_write_read_back(save, suffix, before):
    # A cell whose every line has as many tabs as the header is taken for rows with bare quotes.
    assume(suffix != ".tsv" or before.count("\t") < 4)
    text = f"{before} crane {before}"
    row = {"text": text, "word": "crane", "start": len(before) + 1, "end": len(before) + 6}
    path = save(suffix, encode_table([{**row, "sense": "=1.10"}], suffix))
    assert targets(path) == [(text.strip(), "crane", "=1.10")]
    if suffix == ".xlsx":
        cells = openpyxl.load_workbook(path).active[2]
        assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    elif "json" in suffix:
        assert json.loads(path.read_bytes())["text"] == text


FIELDS = st.text(st.sampled_from('ab1 /.!#"\\é%:\t\u2028'), min_size=1, max_size=6)


@given(st.sampled_from(["", "bank.n", "d 1"]), st.dictionaries(FIELDS, FIELDS, min_size=1))
def test_answers_read_back(save, item, answers):
    key = "".join(key_line(item, id, sense) for id, sense in answers.items())
    expected = {id: (sense,) for id, sense in answers.items()}
    assert read_key(save(".key", key.encode()), answers) == expected
