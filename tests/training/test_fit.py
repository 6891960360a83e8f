"""The default model's config, run from end to end on a miniature WordNet and SemCor."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
import spacy
from miniature import BIRD, BLOCK, CONFIG, MACHINE, run_config
from spacy.cli.evaluate import evaluate
from spacy.cli.package import package
from spacy.tokens import DocBin

from spacy_kernel_wsd import registry
from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.corpora.docs import instances_of
from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.kernels.base import GramKernel


def test_readers(folder):
    docs = DocBin().from_disk(folder / "train.spacy").get_docs(spacy.blank("en").vocab)
    found = [each.senses[0] for each in instances_of(next(docs))]
    assert found == ["tall%5:00:00:high:00", BIRD, "take_off%2:02:00::"] * 4
    *_, split = DocBin().from_disk(folder / "examples.spacy").get_docs(spacy.blank("en").vocab)
    assert [split.text[a:b] for a, b in instances_of(split)[0].parts] == ["took", "off"]


def test_the_trained_pipeline_tags_raw_text(trained):
    nlp = spacy.load(trained)
    assert nlp("The crane took off from reeds and eggs.")[1]._.sense == BIRD
    doc = nlp("The tall crane took off from cargo and steel near Crane.")
    assert [doc[at]._.sense for at in (2, 4, 10)] == [MACHINE, "take_off%2:02:00::", None]


def test_each_doc_has_its_own_inventorys_definitions(trained):
    english = spacy.blank("en")
    english.add_pipe("kernel_wsd")
    text = "The crane lifted steel."
    mine, theirs = spacy.load(trained)(text)[1], english(text)[1]
    assert mine._.sense_info.definition == "a machine that lifts steel"
    assert theirs._.sense_info.synset_id and theirs._.sense_info != mine._.sense_info


def test_spacy_evaluate_and_package(folder, trained, tmp_path):
    assert evaluate(str(trained), folder / "train.spacy")["sense_f"] == 1
    package(trained, tmp_path, create_sdist=False, name="cranes", silent=True)
    (packed,) = tmp_path.glob("*/en_cranes/en_cranes-*")
    assert spacy.load(packed)("The crane and its nest")[1]._.sense == BIRD


def test_evaluate_command(trained, tmp_path, capsys):
    words = (
        '<wf>The tall</wf><instance id="{}" lemma="crane" pos="NOUN">crane</instance>'
        "<wf>took off from {} near it .</wf>"
    )
    clues = {"a": "nest and eggs", "b": "steel and cargo", "c": "cable and beam"}
    texts = [words.format(*row) for row in clues.items()]
    body = "".join(
        f'<text id="{n}"><sentence>{text}</sentence></text>' for n, text in enumerate(texts)
    )
    data, key, scores, answers = (tmp_path / name for name in ("d.xml", "k", "s.json", "a.txt"))
    data.write_text(f"<corpus>{body}</corpus>")
    key.write_text(f"a {BIRD}\nb {BIRD} {MACHINE}\nc crane%1:01:02::\n")
    command = ["evaluate", str(data), "--model", str(trained.parent)]
    for mode in ([], ["--raw"]):
        assert main([*command, *mode, "--key", str(key), "--json", str(scores)]) == 0
        results = json.loads(scores.read_text())
        assert results["f"] == pytest.approx(2 / 3)
        assert results["parts"]["unseen senses"]["total"] == 1
        assert results["parts"]["supersenses"]["f"] == 1
    assert main([*command, "--answers", str(answers)]) == 0
    assert answers.read_text() == f"a {BIRD}\nb {MACHINE}\nc {MACHINE}\n"
    assert main(command) == main([*command, "--key", str(key), "--answers", str(key)]) == 1
    assert "Give --key" in capsys.readouterr().err


@registry.kernels("test.gaussian.v1")
@dataclass(frozen=True)
class Gaussian(GramKernel):
    width: float

    def encode(self, contexts, resources):
        domain = resources["domain"]
        return domain.vectors[domain.rows(contexts.tokens)[contexts.window(6)]].mean(axis=1)

    def gram(self, left, right, resources):
        return np.exp(-np.square(left[:, None] - right).sum(axis=2) / self.width)


def test_a_users_own_kernel(folder, tmp_path):
    config = spacy.util.load_config(CONFIG)
    block = config["initialize"]["components"]["kernel_wsd"]
    block["kernels"] = {"mine": {"@wsd_kernels": "test.gaussian.v1", "width": 0.5}}
    block["learners"] = {"experts": {"@wsd_learners": "kernel_wsd.svm.v1", "keep_examples": True}}
    block["discounts"] = {}
    config.to_disk(tmp_path / "mine.cfg", interpolate=False)
    output = run_config(folder, tmp_path / "output", tmp_path / "mine.cfg")
    assert evaluate(str(output), folder / "train.spacy")["sense_f"] == 1


def test_training_needs_gold_senses(folder, tmp_path):
    DocBin(docs=[spacy.blank("en")("No senses here.")]).to_disk(tmp_path / "bare.spacy")
    overrides = {"paths.train": str(tmp_path / "bare.spacy"), f"{BLOCK}.illustrations": None}
    with pytest.raises(DataError, match="no WordNet sense keys"):
        run_config(folder, tmp_path / "output", **overrides, **{f"{BLOCK}.inventory": "en"})
