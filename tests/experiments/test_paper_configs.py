"""Every config of the papers trains in both ways, and the report runs on a miniature project."""

import re
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin

from experiments.papers import lexical_samples, tagged
from experiments.papers.lexical_samples import sample_task, share_needed
from experiments.papers.report import write_report
from experiments.papers.setups import Setup
from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.evaluation.answering import given_answers

CONFIGS = Path(__file__).parents[2] / "configs/papers"
NAMES = sorted(path.stem for path in CONFIGS.glob("*.cfg"))
LANGUAGES = {"spanish": "es", "catalan": "ca", "italian": "it"}
ALL_WORDS = """<corpus><text id="d0">
The loan of money by the <head id="t1">bank</head> .
We saw mud and water near the river <head id="t2">bank</head> .
A <head id="t3">flurb</head> took the <head id="t4">laptop</head> .
</text></corpus>"""
ALL_WORDS_KEY = "d0 t1 bank%1:14:00::\nd0 t2 bank%1:17:01::\nd0 t3 U\nd0 t4 laptop%1:06:00::\n"


@pytest.fixture
def project(tmp_path, monkeypatch, sample, docs):
    """The working folder: the configs, with blank pipelines, and miniatures of their data."""
    monkeypatch.chdir(tmp_path)
    files = {
        "assets/senseval3-en-ls/EnglishLS.train": "train.xml",
        "assets/senseval3-en-ls/EnglishLS.test": "test.xml",
        "assets/senseval3-en-ls/EnglishLS.dictionary.mapping.xml": "mapping.xml",
    }
    for lang in LANGUAGES.values():
        files |= {f"assets/senseval3-{lang}-ls/{x}": x for x in ("train.xml", "test.xml")}
    for path, name in files.items():
        write(path, (sample / name).read_text())
    for path in CONFIGS.glob("*.cfg"):
        text = re.sub(r"(\w\w)_core_\w+", r"blank:\1", path.read_text())
        write(f"configs/papers/{path.name}", text)
    Path("corpus/train").mkdir(parents=True)
    DocBin(docs=docs["train"]).to_disk("corpus/train/semcor.spacy")
    DocBin(docs=docs["test"]).to_disk("corpus/heldout.spacy")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def assert_tells_banks_apart(folder, sample):
    texts = [text for text in read_labelled(sample / "test.xml") if "bank" in text.id]
    answers = given_answers(spacy.load(folder), texts)
    right = [answers[text.id].sense in text.instances[0].senses for text in texts]
    # Chance is a third.
    assert sum(right) / len(right) > 0.5


@pytest.mark.parametrize("name", NAMES)
def test_spacy_train_accepts_the_config(project, sample, name):
    spacy_train(f"configs/papers/{name}.cfg", "out")
    assert_tells_banks_apart("out/model-last", sample)


@pytest.mark.parametrize("name", NAMES)
def test_our_train_command_accepts_the_config(project, sample, name):
    options = ["--config", f"configs/papers/{name}.cfg", "--lang", LANGUAGES.get(name, "en")]
    assert main(["train", str(sample / "train.xml"), "--output", "out", *options]) == 0
    assert_tells_banks_apart("out", sample)


def test_folds_answer_each_instance_once_and_never_learn_from_it(project, docs):
    task = sample_task(Setup.load("k_wsd"), docs["train"], [])
    ids, tested = list(task.gold), []
    for examples, instances in task.splits:
        held = [each.id for in_doc in instances for each in in_doc]
        assert sorted([*held, *(ids[number] for number in examples.instances)]) == sorted(ids)
        tested += held
    assert sorted(tested) == sorted(ids)


def test_the_report_has_every_table_and_names_what_it_could_not_run(project, monkeypatch):
    monkeypatch.setattr(lexical_samples, "_DRAWS", 1)
    write("assets/senseval3-en-aw/english-all-words.xml", ALL_WORDS)
    write("assets/senseval3-en-aw/EnglishAW.test.key", ALL_WORDS_KEY)
    shutil.rmtree("assets/senseval3-it-ls")
    shutil.rmtree("assets/senseval3-es-ls")
    Path("assets/senseval3-ca-ls/train.xml").rename("assets/senseval3-ca-ls/Catalan-dev.xml")
    Path("assets/senseval3-ca-ls").rename("assets/senseval3-es-ca-dev")
    tuned = Path("configs/papers/tuned.cfg")
    tuned.write_text(re.sub(r"\[([\d.]+), [\d., ]+\]", r"[\1]", tuned.read_text()))
    write_report(Path("metrics"))
    report = Path("metrics/report.md").read_text(encoding="utf8")
    assert re.findall(r"### Table (\d)", report) == list("345678")
    assert "|  | English | Catalan, part † |" in report
    assert "| most frequent sense | 42.9 (55.2) | 42.9 |" in report
    assert "| first sense | 50.0 (60.9) | 66.7 | 50.0 (65.7) | 50.0 |" in report
    assert re.search(r"Multi-component − flat, fine-grained: \S+ \[\S+, \S+\]", report)
    assert "- Official Italian: no `assets/senseval3-it-ls/train.xml`" in report
    assert Path("metrics/curves.png").read_bytes().startswith(b"\x89PNG")


def test_texts_are_tagged_once_until_they_change(tmp_path, sample, monkeypatch):
    path = tmp_path / "train.xml"
    shutil.copy(sample / "train.xml", path)
    first = tagged.tagged_docs(path, None, "blank:en", tmp_path / "cache")
    monkeypatch.setattr(tagged, "to_docs", lambda texts, nlp: [])
    assert len(tagged.tagged_docs(path, None, "blank:en", tmp_path / "cache")) == len(first) > 0
    path.write_text(path.read_text().replace('"warm"', '"mild"'))
    assert tagged.tagged_docs(path, None, "blank:en", tmp_path / "cache") == []


def test_the_share_needed_is_read_off_the_curve():
    curve = [50, 55, 60, 64, 66, 68, 69, 70]
    assert share_needed(curve, 65) == pytest.approx(0.45)
    assert share_needed(curve, 40) == 0.1
    assert share_needed(curve, 71) is None
