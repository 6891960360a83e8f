import csv
import gzip
import io
import json
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.files import lines, passages
from spacy_kernel_wsd.files.pieces import pieces
from spacy_kernel_wsd.files.streams import STDIN, Layout, read_documents

TEXTS = st.text(st.sampled_from('ab é😀,;"\t\r\n\u2028.'), max_size=30)
PROSE = "One line\r\nand more.\r\n \r\n\r\nLast."


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Save a file and read it: its documents' ids and texts, and the problems reported."""
    folder = tmp_path_factory.mktemp("streams")

    def read(name, content, **layout):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        problems = []
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            found = list(read_documents([Path(name)], problems.append, Layout(**layout)))
        return [document[:2] for document in found], list(map(str, problems))

    return read


def places(problems):
    return [problem.split(": ")[0] for problem in problems]


@given(TEXTS, st.integers(1, 12))
def test_pieces_join_to_give_the_text(text, length):
    cut = list(pieces(text, length))
    assert "".join(piece for _, piece in cut) == text
    assert all(len(piece) <= length and text.startswith(piece, offset) for offset, piece in cut)


@pytest.mark.parametrize(
    "first, rest",
    [
        ("aaa bbb cc\r\n\r\n", "d. e\nf g hhhhh"),
        ('aaa bbb ccc." ', "d e\nf g hhhhh"),
        ("aaa bbb ccc\n", "d e f g hhhhh"),
        ("aaa bbb ccc d e f g ", "hhhhh"),
    ],
)
def test_pieces_end_at_the_best_boundary(first, rest):
    assert list(pieces(first + rest, 22)) == [(0, first), (len(first), rest)]


@pytest.mark.parametrize(
    "split, expected",
    [
        ("file", [("a.txt", PROSE)]),
        ("paragraph", [("a.txt:1", "One line\r\nand more."), ("a.txt:5", "Last.")]),
        ("line", [("a.txt:1", "One line"), ("a.txt:2", "and more."), ("a.txt:5", "Last.")]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_text(read, split, expected, encoding):
    assert read("a.txt", PROSE.encode(encoding), split=split) == (expected, [])


@example(";;;;\n;;\r;;;;;;")
@given(TEXTS)
def test_an_endless_text_goes_on_in_further_documents(read, text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "MAX_LENGTH", 8)
        found, problems = read("a.txt", text)
    assert "".join(part for _, part in found) == text and not problems
    for id, part in found:
        assert len(part) <= 8 and text.startswith(part, int(id.partition("+")[2] or 0))


@given(st.lists(TEXTS, max_size=5), st.sampled_from(",;"), st.booleans())
def test_tables_give_back_what_was_written(read, texts, separator, is_packed):
    expected = [(f"d{number}", text) for number, text in enumerate(texts)]
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("ID", "Text"), *expected])
    saved = "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in expected)
    for name, content in [("a.csv", table.getvalue()), ("a.jsonl", saved)]:
        file = (name + ".gz", gzip.compress(content.encode())) if is_packed else (name, content)
        assert read(*file) == (expected, [])


@given(
    st.sampled_from(["txt", "jsonl", "csv", "tsv", "spacy", "parquet"]),
    st.sampled_from([b"", b"id,text\n", b"text\tid\n", b'{"text": "', b"\x1f\x8b", b"\xff\xfe"]),
    st.binary(max_size=40) | TEXTS.map(str.encode),
)
def test_any_bytes_give_documents_or_problems(read, suffix, start, rest):
    found, problems = read(f"a.{suffix}", start + rest)
    assert all(text == text.encode().decode() for _, text in found)
    assert all(problem.startswith(f"a.{suffix}") for problem in problems)


def test_bad_json_records_are_reported_and_the_rest_read(read):
    saved = ['{"text": "à"}'.encode(), b"{oops", b"", b'{"text": 3}', b'{"text": "\xe9"}', b"[1]"]
    saved += [b'{"text": "\\ud83d"}', b"[" * 10**5, b'{"id": 0, "text": ""}']
    found, problems = read("a.jsonl", b"\n".join(saved))
    assert found == [("a.jsonl:1", "à"), (0, "")]
    assert places(problems) == [f"a.jsonl, line {line}" for line in (2, 4, 5, 6, 7, 8)]


def test_an_open_quote_spoils_only_its_own_row(read):
    found, problems = read("a.csv", 'Title\n\nid,text\n1,"open\n2,b\n3,c,d\n4,"e\nf"\n5,g\n')
    assert found == [("2", "b"), ("4", "e\nf"), ("5", "g")]
    assert places(problems) == ["a.csv, line 4", "a.csv, line 6"]


def test_quotes_that_never_close_are_not_read_over_and_over(read):
    found, problems = read("a.csv", "id,text\n" + 'a","b\n' * 10_000)
    assert not found and problems


def test_tsv_may_have_bare_quotes(read):
    found, _ = read("a.tsv", 'id\ttext\n1\t"Go," he said.\n2\t"Stay\n3\there"\n')
    assert found == [("1", '"Go," he said.'), ("2", '"Stay'), ("3", 'here"')]


def test_one_column_with_a_long_cell(read):
    limit, text = csv.field_size_limit(), "word, " * 50_000
    assert read("a.csv", f'body\n"{text}"\n', text_field="body") == ([("a.csv:2", text)], [])
    assert csv.field_size_limit() == limit


def test_a_record_over_the_limit_is_skipped(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_RECORD", 20)
    found, problems = read("a.jsonl", json.dumps({"text": "a" * 70}) + '\n{"text": "b"}')
    assert (found, places(problems)) == ([("a.jsonl:2", "b")], ["a.jsonl, line 1"])


def test_a_bad_byte_in_plain_text_is_reported_with_its_line(read):
    assert places(read("a.txt", "à\nb\n".encode() + b"caf\xe9\n")[1]) == ["a.txt, line 3"]


def test_a_cut_gzip_file_is_reported(read):
    assert "cut short" in read("a.txt.gz", gzip.compress(PROSE.encode())[:-9])[1][0]


def test_doc_bins_keep_their_tokens(tmp_path):
    doc = Doc(Vocab(), ["New York", "!"], [False, False], tags=["NNP", "."])
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    (found,) = read_documents([tmp_path], pytest.fail)
    assert (found.text, [token.tag_ for token in found.doc]) == ("New York!", ["NNP", "."])


def test_parquet(read):
    pyarrow, parquet = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    file = io.BytesIO()
    parquet.write_table(pyarrow.table({"id": [7, 8], "text": ["a", None]}), file)
    found, problems = read("a.parquet", file.getvalue())
    assert (found, places(problems)) == ([(7, "a")], ["a.parquet, line 2"])


def test_folders_are_read_in_order_without_hidden_or_foreign_files(tmp_path):
    for name in ["b.txt", "a/z.txt", ".git/c.txt", "d.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert [each.text for each in read_documents([tmp_path], pytest.fail)] == ["a/z.txt", "b.txt"]
    with pytest.raises(DataError, match="no such file"):
        next(read_documents([tmp_path, tmp_path / "missing.txt"], pytest.fail))


def test_standard_input_is_read_only_as_far_as_needed(monkeypatch):
    pipe = io.BytesIO(b'{"text": "a"}\n' * 10**6)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    assert next(read_documents([STDIN], pytest.fail))[:2] == ("stdin:1", "a")
    assert pipe.tell() < 10**6
