"""What the commands write: that it reads back, and what it may replace."""

import csv
import io
import json
import ntpath
import os
import posixpath
import re
import sys
from functools import partial
from pathlib import Path

import conllu
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from page import Page
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.cli.tagging import cluster
from spacy_kernel_wsd.cli.tagging.batches import in_order
from spacy_kernel_wsd.cli.tagging.formats import FORMATS
from spacy_kernel_wsd.cli.tagging.workers import Job, Worker
from spacy_kernel_wsd.files.cells import unprotect
from spacy_kernel_wsd.files.streams import Document, read_documents
from spacy_kernel_wsd.files.tag_output import is_tag_output

EXAMPLES = Path(__file__).parents[2] / "examples/examples.csv"
OUTPUTS = ["b.txt", "b.csv", "b.jsonl", "b.conllu", "b.spacy", "b.html", "b.csv.gz", "b.jsonl.gz"]
BITS = "dog|bank|interest rate|gave up|é|😀|=|'|\"|,|\\|<b>|&amp;|#|.| |\t|\n|\r\n|\u2028".split(
    "|"
)
texts = st.lists(st.sampled_from(BITS).map(" {}".format) | st.sampled_from(BITS)).map("".join)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command):
    return main(command.split())


@pytest.fixture(scope="module")
def workers():
    return {name: Worker(Job("en", None, {}, name)) for name in FORMATS}


@given(st.lists(st.tuples(st.integers(0, 9) | texts.filter(bool), texts), min_size=1, max_size=3))
def test_each_format_reads_back_as_written(workers, tmp_path_factory, records):
    folder, written = tmp_path_factory.mktemp("formats"), {}
    for name, worker in workers.items():
        tagged = in_order([Document(*each) for each in records], partial(map, worker.tag))
        data = b"".join(FORMATS[name].encode(tagged))
        (folder / f"a.{name}").write_bytes(data)
        assert is_tag_output(folder / f"a.{name}") or not data
        written[name] = data.decode(errors="replace")
    docs = [workers["csv"].nlp(text) for _, text in records]
    firsts = [[t for t in doc if t._.sense and t._.sense_tokens[0] == t] for doc in docs]
    senses = [(token.idx, token._.sense) for tokens in firsts for token in tokens]
    every = [(token.idx, token._.sense) for doc in docs for token in doc if token.text.strip()]

    for name in ("a.jsonl", "a.spacy"):
        assert [each[:2] for each in read_documents([folder / name], pytest.fail)] == records
    entries = [
        each for line in written["jsonl"].splitlines() for each in json.loads(line)["senses"]
    ]
    assert [(each["start"], each["sense"]) for each in entries] == senses
    saved = DocBin().from_disk(folder / "a.spacy").get_docs(Vocab())
    assert [(t.idx, t._.sense) for doc in saved for t in doc if t.text.strip()] == every

    rows = list(csv.DictReader(io.StringIO(written["csv"], newline="")))
    assert [(int(row["start"]), row["sense"]) for row in rows] == senses
    assert [unprotect(row["text"]) for row in rows] == [each["text"] for each in entries]
    ids = [str(id) for (id, _), tokens in zip(records, firsts, strict=True) for _ in tokens]
    assert [unprotect(row["id"]) for row in rows] == ids

    found = re.findall(r"^ +(\d+)  .*? (\S+%\d:\S+)", written["table"], re.MULTILINE)
    assert [(int(start), sense) for start, sense in found] == senses
    misc = [token["misc"] for each in conllu.parse(written["conllu"]) for token in each]
    assert [(int(each["TokenRange"].split(":")[0]), each.get("Sense")) for each in misc] == every
    assert Page(written["html"]).text == "".join(text for _, text in records)


@pytest.mark.parametrize("name", OUTPUTS)
def test_old_output_is_replaced_and_not_tagged(name, capsys):
    Path("in").mkdir()
    Path("in/a.txt").write_text("The dog barked.")
    assert run("tag in") == 0
    expected = capsys.readouterr().out
    assert run(f"tag in --output in/{name}") == run(f"tag in --output in/{name}") == 0
    for inputs in ("in", f"in/a.txt in/{name}"):
        assert run(f"tag {inputs}") == 0
        printed = capsys.readouterr()
        assert printed.out == expected and name in printed.err


def test_output_that_is_named_alone_is_tagged_again():
    assert run("tag --text dog --output a.jsonl") == run("tag a.jsonl --output b.jsonl") == 0
    assert Path("a.jsonl").read_text() == Path("b.jsonl").read_text()
    assert run("tag a.jsonl --output a.jsonl") == 1
    assert run("tag a.jsonl --output a.jsonl --overwrite") == 0


@pytest.mark.parametrize(
    "name, data",
    [
        ("a.csv", b"id,start,end,text,lemma,pos,sense,score,definition,checked\r\n"),
        ("a.jsonl", b'{"id": 1, "text": "a", "senses": []}\n{"id": 2, "text": "a", "senses": [1]}'),
        ("a.conllu", b"# newdoc id = a\n# sent_id = a-1\n# text = a\n1\ta\t_\n"),
        ("a.spacy", DocBin(store_user_data=True, docs=[Doc(Vocab(), ["a"])]).to_bytes()),
        ("a.html", b"<!DOCTYPE html>\n<html>"),
        ("a.csv.gz", b"not gzip"),
    ],
)
def test_other_files_need_overwrite(name, data):
    Path(name).write_bytes(data)
    assert run(f"tag --text dog --output {name}") == 1 and Path(name).read_bytes() == data
    assert run(f"tag --text dog --output {name} --overwrite") == 0 and is_tag_output(Path(name))


@pytest.mark.parametrize("option", ["--answers", "--json"])
def test_evaluate_replaces_only_its_own_files(option):
    Path("gold.csv").write_text("text,word,sense\nThe dog barked.,dog,dog%1:05:00::\n")
    Path("mine").write_text("1 a key\n")
    command = f"evaluate gold.csv {option} mine"
    assert run(command) == 1 and Path("mine").read_text() == "1 a key\n"
    assert run(f"{command} --overwrite") == run(command) == 0


def test_training_into_the_working_directory_of_a_new_volume():
    Path("lost+found").mkdir()
    before = os.stat(".")
    assert main(["train", str(EXAMPLES), "--output", "."]) == 0
    for name in ("labels.csv", "kernel_wsd/labels.csv", "kernel_wsd/old.npz"):
        Path(name).touch()
    assert main(["train", str(EXAMPLES), "--output", ".", "--overwrite"]) == 0
    assert os.path.samestat(before, os.stat(os.getcwd())) and not any(Path().glob(".*"))
    assert len(list(Path().rglob("labels.csv"))) == 2 and not any(Path().rglob("old.npz"))
    assert spacy.load(Path())("A yellow discharge.")[2]._.sense


def test_standard_output_is_utf8_whatever_the_code_page(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["explain", "The Ω dog", "--word", "Ω"]) == 0
    assert "Ω" in sys.stdout.buffer.getvalue().decode()


@pytest.mark.parametrize("paths", [ntpath, posixpath])
def test_ray_s_guard_is_in_the_home_folder_of_any_system(paths):
    with cluster._private_environment(is_local=True):
        assert Path(paths.expanduser("~/ray_bootstrap_config.yaml")).is_file()


@pytest.mark.parametrize("name", ["senses.xlsx", "senses.csv.xz"])
def test_csv_is_not_written_under_another_formats_name(tmp_path, capsys, name):
    assert main(["tag", "--text", "A dog.", "--format", "csv", "--output", str(tmp_path / name)])
    assert "cannot write" in capsys.readouterr().err
    assert not (tmp_path / name).exists()
