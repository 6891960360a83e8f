"""The coarse grain, with the shipped groups."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import spacy
from page import Page
from spacy.training import Example

from spacy_kernel_wsd import train
from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.inventory.groups import group_heads
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.pipeline.display import render
from spacy_kernel_wsd.pipeline.loading import component_of, load_pipeline

TEXT = "The school made a good case, took off its glasses and ran the old line past the board."
INSTITUTION, BUILDING, FISH = "school%1:14:00::", "school%1:06:00::", "school%1:14:01::"


@pytest.fixture(scope="module")
def inventory():
    return open_model("en").inventory


@pytest.fixture(scope="module")
def coarse():
    return load_pipeline("en", grain="coarse", n_best=999, abstain=False)


def test_probabilities_are_summed_before_the_choice(coarse, inventory):
    fine = load_pipeline("en", n_best=999, abstain=False)(TEXT)._.senses
    for one, other in zip(fine, coarse(TEXT)._.senses, strict=True):
        sums = Counter()
        for key, probability in one["candidates"]:
            sums[inventory[key].group.key] += probability
        assert dict(other["candidates"]) == pytest.approx(dict(sums))
        assert (other["sense"], other["score"]) == pytest.approx(sums.most_common(1)[0], abs=1e-6)


def test_and_before_min_score(coarse):
    sure = [each["start"] for each in coarse(TEXT)._.senses if each["score"] >= 0.7]
    fine, summed = (
        load_pipeline("en", grain=grain, min_score=0.7, abstain=False)(TEXT)._.senses
        for grain in ("fine", "coarse")
    )
    assert [each["start"] for each in summed] == sure and len(fine) < len(sure)


def test_a_head_is_the_first_of_its_words_group(inventory):
    rows = np.arange(len(inventory))
    heads = group_heads(inventory, rows)
    assert (heads <= rows).all() and (heads[heads] == heads).all()
    assert (inventory.sense_words[heads] == inventory.sense_words).all()
    assert (heads == rows)[inventory.added].all()
    assert inventory[BUILDING].group == inventory[INSTITUTION] != inventory[FISH].group


@pytest.mark.parametrize(
    "word, meanings",
    [
        ("bank", "sloping financial tiers"),
        ("bass", "musical freshwater"),
        ("bat", "mammal club"),
        ("crane", "wading lifts poet writer"),
        ("mole", "molecular spy sauce pigmented burrowing"),
        ("pupil", "learner aperture"),
        ("seal", "mammals incised"),
    ],
)
def test_homonyms_are_apart(inventory, word, meanings):
    senses = inventory.senses(word, "NOUN")
    groups = [{x.group for x in senses if clue in x.definition} for clue in meanings.split()]
    assert all(groups) and sum(map(len, groups)) == len(set().union(*groups))


def test_the_shipped_groups_obey_the_list_of_homonyms(inventory):
    lines = (Path(__file__).parents[2] / "data/homonyms.txt").read_text().splitlines()
    for keys in map(str.split, lines):
        senses = inventory.senses(inventory[keys[0]].lemma, inventory[keys[0]].pos)
        assert all((each.key in keys) == (each.group.key in keys) for each in senses)


def test_another_language_follows_the_english_groups(inventory, tmp_path):
    keys = [INSTITUTION, FISH, BUILDING, "educational_institution%1:14:00::", "dog%1:05:00::"]
    lines = [f"{inventory[key].synset_id}\tlemma\tescuela\n" for key in keys]
    (path := tmp_path / "spa.tab").write_text("".join(["# Miniature\tspa\t\tCC0\n", *lines]))
    train(senses=path, lang="es").nlp.to_disk(tmp_path / "es")
    nlp = load_pipeline(str(tmp_path / "es"), grain="coarse", n_best=9)
    spanish = component_of(nlp).inventory
    heads = [spanish[f"escuela-{inventory[key].synset_id}"].group for key in keys]
    assert list(map(heads.index, heads)) == [0, 1, 0, 0, 4]
    assert len(nlp("Una escuela")[1]._.sense_candidates) == 3


def test_own_senses_are_grouped_only_where_linked(tmp_path):
    rows = [f"school,{INSTITUTION},", f"school,{BUILDING},", "school,mine,a building to learn in"]
    (path := tmp_path / "senses.csv").write_text("\n".join(["word,sense,definition", *rows]))
    own = component_of(train(senses=path).nlp).inventory
    assert [each.group.key for each in own.senses("school")] == [INSTITUTION, INSTITUTION, "mine"]


def test_an_explanation_adds_up(coarse):
    doc = coarse(TEXT)
    for token in (token for token in doc if token._.sense):
        explanation = component_of(coarse).explain(token)
        assert explanation.sense == token._.sense
        assert sum(explanation.shares.values()) == pytest.approx(explanation.margin, abs=1e-4)
        for head, probability in explanation.candidates:
            inside = explanation.groups.get(head.key, [(head, probability)])
            assert sum(share for _, share in inside) == pytest.approx(probability)
    assert BUILDING in str(component_of(coarse).explain(doc[1]))


def test_the_picture_shows_the_rest_of_a_group(coarse, inventory):
    assert f"+ {inventory[BUILDING].definition}" in Page(render(coarse(TEXT)[:2])).cards


@pytest.mark.parametrize("options", [[], ["--raw"]])
def test_any_sense_of_the_group_is_right(tmp_path, coarse, options):
    keys = {"teacher": INSTITUTION, "tutor": BUILDING, "principal": FISH}
    rows = [f"The school hired a {who}.,school,{key}\n" for who, key in keys.items()]
    (path := tmp_path / "gold.csv").write_text("".join(["text,word,sense\n", *rows]))
    scores = tmp_path / "scores.json"
    assert main(["evaluate", str(path), "--grain", "coarse", "--json", str(scores), *options]) == 0
    assert json.loads(scores.read_text())["correct"] == 2
    docs = to_docs(read_labelled(path), spacy.blank("en"))
    examples = [Example(coarse.make_doc(doc.text), doc) for doc in docs]
    assert coarse.evaluate(examples)["sense_f"] == pytest.approx(2 / 3)


def test_the_commands(capsys):
    assert main(["senses", "school", "--pos", "NOUN", "--grain", "coarse"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith(INSTITUTION) and lines[1].startswith(f"  {BUILDING}")
    assert main(["tag", "--text", "They painted the school.", "--grain", "coarse"]) == 0
    assert INSTITUTION in capsys.readouterr().out


def test_an_unknown_grain():
    with pytest.raises(ConfigError, match='"fine" or "coarse"'):
        load_pipeline("en", grain="course")


def test_the_fine_grain_never_reads_the_groups():
    code = (
        "import spacy, spacy_kernel_wsd.inventory.groups as groups; groups.FILE = None\n"
        "nlp = spacy.blank('en'); nlp.add_pipe('kernel_wsd', config={'n_best': 2})\n"
        "assert nlp('The school closed.')._.senses"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
