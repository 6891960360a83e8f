import csv
import gzip
import io
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import weakref
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest
from page import Page
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_kernel_wsd.cli.main import STOP_SIGNALS, main
from spacy_kernel_wsd.cli.tagging import batches, cluster, formats, workers
from spacy_kernel_wsd.files.pieces import pieces
from spacy_kernel_wsd.files.streams import read_documents
from spacy_kernel_wsd.pipeline.display import render
from spacy_kernel_wsd.pipeline.loading import load_pipeline

COMMAND = [sys.executable, "-m", "spacy_kernel_wsd", "tag"]
STORY = "The 😀 interest rate rose.\r\n\r\nWe  rowed to the\tbank of the river.\r\n"
HOSTILE = '=cmd|"x" <script>alert(1)</script> &amp; \x1b[2J\u202e\n# dog'


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline("en", n_best=4)


@pytest.fixture
def tag(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder, check its status, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def tag(*arguments, status=0):
        assert main(["tag", *arguments]) == status
        return capsys.readouterr()

    return tag


def save(name, texts):
    lines = (json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    Path(name).write_text("".join(lines))


def by_offset(doc):
    return {token.idx: token._.sense for token in doc if token._.sense}


def wait_until(is_done, process):
    deadline = time.monotonic() + 600
    while not is_done():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)


def descendants(pid):
    """The command line of each process under the given one."""
    listing = subprocess.check_output(["ps", "-ww", "-eo", "pid=,ppid=,args="], text=True)
    rows = [line.split(None, 2) for line in listing.splitlines()]
    found, parents = {}, {pid}
    while parents:
        children = {int(child): line for child, parent, line in rows if int(parent) in parents}
        found.update(children)
        parents = set(children)
    return found


def test_jsonl_has_the_component_s_senses_at_offsets_into_the_file(tag, nlp):
    Path("a.txt").write_bytes(STORY.encode())
    record = json.loads(tag("a.txt", "--format", "jsonl", "--n-best", "4").out)
    doc = nlp(STORY)
    assert (record["id"], record["text"]) == ("a.txt", STORY)
    assert "interest rate" in [entry["text"] for entry in record["senses"]]
    assert record["senses"] == doc._.senses
    covered = {}
    for entry in record["senses"]:
        span = doc.char_span(entry["start"], entry["end"])
        assert entry["text"] == span.text
        assert entry["score"] == pytest.approx(span[0]._.sense_score, abs=1e-6)
        assert entry["definition"] == span[0]._.sense_info.definition
        covered.update({token.idx: entry["sense"] for token in span[0]._.sense_tokens})
    assert covered == by_offset(doc)


def test_a_split_verb_is_one_entry(nlp):
    piece = batches.Piece("a", 100, "Turn it down")
    entry = json.loads(formats.Jsonl().fragment(nlp(piece.text), piece))
    assert (entry["start"], entry["end"], entry["text"]) == (100, 112, "Turn it down")
    assert entry["parts"] == [[100, 104], [108, 112]]


def test_every_format_agrees_on_a_text_in_pieces(tag, monkeypatch):
    monkeypatch.setattr(batches, "pieces", partial(pieces, length=45))
    text = STORY * 2 + "of the " * 20 + STORY
    save("a.jsonl", [text, "", "A dog."])
    for name in ["b.jsonl.gz", "b.csv", "b.conllu", "b.spacy", "b.html"]:
        tag("a.jsonl", "--output", name)
    records = list(map(json.loads, gzip.open("b.jsonl.gz")))
    assert [record["id"] for record in records] == [0, 1, 2]
    entries = records[0]["senses"]
    assert [entry["text"] for entry in entries].count("river") == 3
    assert all(text[entry["start"] : entry["end"]] == entry["text"] for entry in entries)
    expected = {entry["start"]: entry["sense"] for entry in entries}

    rows = csv.DictReader(io.StringIO(Path("b.csv").read_text("utf-8")))
    assert {int(row["start"]): row["sense"] for row in rows if row["id"] == "0"} == expected
    docs = list(DocBin().from_disk("b.spacy").get_docs(Vocab()))
    assert [(doc.user_data["id"], doc.text) for doc in docs] == [(0, text), (1, ""), (2, "A dog.")]
    assert by_offset(docs[0]).items() >= expected.items()
    assert Page(Path("b.html").read_bytes().decode()).text == text + "A dog."

    conllu, senses = pytest.importorskip("conllu"), {}
    for sentence in conllu.parse(Path("b.conllu").read_text("utf-8"))[:-1]:
        for token in sentence:
            start, end = map(int, token["misc"]["TokenRange"].split(":"))
            assert text[start:end] == token["form"]
            senses[start] = token["misc"].get("Sense")
    assert {start: sense for start, sense in senses.items() if sense} == by_offset(docs[0])


def test_text_stays_text(tag):
    Path("a.jsonl").write_text(json.dumps({"id": HOSTILE, "text": HOSTILE}))
    page = Page(tag("a.jsonl", "--format", "html").out)
    assert page.text == HOSTILE and "script" not in page.tags
    rows = csv.DictReader(io.StringIO(tag("a.jsonl", "--format", "csv").out))
    assert {row["id"] for row in rows} == {"'" + HOSTILE}
    assert all(line.isprintable() for line in tag("a.jsonl").out.split("\n"))
    lines = tag("a.jsonl", "--format", "conllu").out.splitlines()
    comments = ("# newdoc id = ", "# sent_id = ", "# text = ")
    assert all(line.startswith(comments) or line.count("\t") == 9 for line in lines if line)
    assert "\x1b" not in "".join(lines)


def test_the_picture_shows_definitions_and_runners_up(nlp):
    doc = nlp("The bank <b>closed</b>.")
    page = Page(render(doc, nlp)._repr_html_())
    assert page.text == doc.text
    for sense, score in doc[1]._.sense_candidates:
        definition = nlp.get_pipe("kernel_wsd").inventory[sense].definition
        assert f"{score:.0%}{sense}{definition}" in page.cards
    assert render([doc], nlp, page=True).startswith("<!DOCTYPE html>")


def test_settings_reach_the_component(tag):
    def entries(*options):
        return json.loads(tag("--text", STORY, "--format", "jsonl", *options).out)["senses"]

    assert {entry["pos"] for entry in entries("--pos", "VERB")} == {"VERB"}
    assert [each for each in entries() if each["score"] >= 0.9] == entries("--min-score", "0.9")
    (bank,) = entries("--lemmas", "bank", "--n-best", "2")
    assert len(bank["candidates"]) == 2


def test_a_doc_bin_s_own_tags_are_used(tag):
    doc = Doc(Vocab(), ["the", "duck"], tags=["DT", "VB"], lemmas=["the", "duck"])
    DocBin(docs=[doc]).to_disk("a.spacy")
    (entry,) = json.loads(tag("a.spacy", "--format", "jsonl").out)["senses"]
    assert (entry["start"], entry["lemma"]) == (4, "duck")
    tag("a.spacy", "--output", "b.spacy")
    assert next(DocBin().from_disk("b.spacy").get_docs(Vocab()))[1].tag_ == "VB"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_give_the_same_output(tag, monkeypatch, method):
    context = multiprocessing.get_context(method)
    pool = partial(workers.ProcessPoolExecutor, mp_context=context)
    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    monkeypatch.setattr(batches, "BATCH_LENGTH", 200)
    save("a.jsonl", [STORY * (number % 7) for number in range(40)])
    assert tag("a.jsonl", "--processes", "2") == tag("a.jsonl")


def test_bad_records_are_reported_and_the_rest_tagged(tag):
    Path("a.jsonl").write_text('{"text": "A dog."}\noops\n{"text": "A cat."}\n')
    assert "a.jsonl, line 2" in tag("a.jsonl", "--output", "b.jsonl", status=3).err
    written = Path("b.jsonl").read_text()
    assert len(written.splitlines()) == 2
    tag("a.jsonl", "--output", "b.jsonl", "--text-field", "body", status=1)
    assert Path("b.jsonl").read_text() == written


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("in/a.jsonl --output in/../in/a.jsonl", "both an input and the output"),
        ("in --output in/a.jsonl", "both an input and the output"),
        ("--text dog --output in/a.jsonl", "add --overwrite"),
        ("in/a.jsonl --output in", "is a folder"),
        ("in/a.jsonl --output in --ray local", "already exists"),
        ("in/a.jsonl --ray local", "folder in --output"),
        ("in/a.jsonl --output b.xlsx", "cannot write .xlsx"),
        ("in/a.jsonl --output b.out", "Add --format"),
        ("in/a.jsonl missing.txt", "no such file"),
        ("in/a.jsonl --text dog", "not both"),
    ],
)
def test_refusals_leave_the_files_alone(tag, arguments, message):
    Path("in").mkdir()
    Path("in/a.jsonl").write_text('{"text": "A dog."}')
    assert message in tag(*arguments.split(), status=1).err
    assert [path.read_text() for path in Path().rglob("*.*")] == ['{"text": "A dog."}']


@pytest.mark.parametrize("stop", STOP_SIGNALS)
def test_a_terminated_run_leaves_nothing(tmp_path, stop):
    save(tmp_path / "a.jsonl", [STORY * 20] * 20_000)
    arguments = ["a.jsonl", "--output", "out/b.jsonl", "--processes", "2"]
    with subprocess.Popen([*COMMAND, *arguments], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(f.stat().st_size for f in tmp_path.glob("out/*/draft*")), process)
        process.send_signal(stop)
        assert process.stderr.read() == b""
    assert process.returncode == 128 + stop
    assert not list((tmp_path / "out").iterdir())


def test_a_reader_that_leaves_ends_the_run_quietly(tmp_path):
    save(tmp_path / "a.jsonl", [STORY * 20] * 20_000)
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "a.jsonl"], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_help_does_not_import_spacy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--format" in result.stdout and "numpy" not in result.stderr


@pytest.mark.external
def test_conllu_has_the_pipeline_s_tree(tag):
    output = tag("--text", STORY, "--format", "conllu", "--pipeline", "en_core_web_sm").out
    sentences = pytest.importorskip("conllu").parse(output)
    assert [sentence.to_tree().token["lemma"] for sentence in sentences] == ["rise", "row"]


# Importing Ray here would fix its settings before the command has kept it to this machine.
needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="the ray extra is not installed")


@pytest.fixture(params=["local", "running"])
def ray_address(request):
    if request.param == "local":
        yield "local"
    else:
        with cluster._connected("local", 1) as ray:
            yield ray.get_runtime_context().gcs_address


@needs_ray
@pytest.mark.external
def test_ray_reads_parquet_and_reports_bad_records(ray_address, tag):
    pyarrow, parquet = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    parquet.write_table(pyarrow.table({"text": [STORY, None, "A dog."]}), "a.parquet")
    Path("b.jsonl").write_text('{"text": "A cat."}\noops\n')
    plain = tag("a.parquet", "b.jsonl", "--format", "jsonl", status=3)
    command = [*COMMAND, "a.parquet", "b.jsonl", "--ray", ray_address, "--output", "out"]
    result = subprocess.run(command, capture_output=True, text=True)
    ours = [line for line in result.stderr.splitlines() if line.startswith("kernel-wsd")]
    assert sorted(ours) == sorted(plain.err.splitlines())
    assert result.returncode == 3
    assert "".join(part.read_text() for part in sorted(Path("out").iterdir())) == plain.out


@needs_ray
@pytest.mark.external
def test_ray_gives_the_same_answers_when_a_worker_is_killed(tag):
    save("a.jsonl", [STORY * (number % 7) + "of the " * 500 for number in range(800)])
    command = [*COMMAND, "a.jsonl", "--ray", "local", "--processes", "2", "--output", "out"]
    with subprocess.Popen(command) as process:
        wait_until(lambda: any(Path().glob(".*.partial/*/part-*")), process)
        busy = [pid for pid, line in descendants(process.pid).items() if "_PartTagger" in line]
        os.kill(busy[0], signal.SIGKILL)
    assert process.returncode == 0
    written = "".join(part.read_text() for part in sorted(Path("out").iterdir()))
    assert written == tag("a.jsonl", "--format", "jsonl").out


def test_a_worker_forgets_words_and_tags_as_before(monkeypatch):
    monkeypatch.setattr(workers, "_NEW_STRINGS", 100)
    worker, sizes = workers.Worker(workers.Job("en", None, {}, "jsonl")), []
    story = batches.Piece(0, 0, STORY)
    expected, first = worker.tag([story]), weakref.ref(worker.nlp)
    for start in range(0, 900, 300):
        words = " ".join(f"word{number}" for number in range(start, start + 300))
        assert worker.tag([story, batches.Piece(1, 0, words)])[:1] == expected
        sizes.append(len(worker.nlp.vocab.strings))
    assert max(sizes) - min(sizes) < 100
    assert first() is None


def test_doc_bins_are_read_a_file_at_a_time(tmp_path):
    for name in "ab":
        DocBin(docs=[Doc(Vocab(), ["early"])]).to_disk(tmp_path / f"{name}.spacy")
    documents = read_documents([tmp_path], print)
    assert next(documents).text == "early "
    DocBin(docs=[Doc(Vocab(), ["late"])]).to_disk(tmp_path / "b.spacy")
    assert [each.text for each in documents] == ["late "]
