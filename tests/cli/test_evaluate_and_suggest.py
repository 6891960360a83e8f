import json
from pathlib import Path

import openpyxl
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.files.pieces import pieces, tokenise

EXAMPLES = Path(__file__).parents[2] / "examples/examples.csv"
RUN = "=" * 20_000


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command):
    return main(command.split())


def score(options):
    assert run(f"evaluate {options} --json scores.json") == 0
    scores = json.loads(Path("scores.json").read_text())
    return scores["correct"], scores["f"]


def test_the_tagger_gives_a_missing_part_of_speech():
    Path("a.csv").write_text(
        "text,word,pos\nThe dog barked.,dog,\nReporters will dog him.,dog,\nThe dog barked.,dog,v\n"
    )
    assert run("evaluate a.csv --answers a.out") == 0
    senses = Path("a.out").read_text().split()[1::2]
    assert [sense[:5] for sense in senses] == ["dog%1", "dog%2", "dog%2"]


def test_answers_with_spaces_are_a_key():
    assert run(f"train {EXAMPLES} --output model") == 0
    assert run(f"evaluate {EXAMPLES} --model model --answers a.key") == 0
    assert '"mitral stenosis"' in Path("a.key").read_text()
    assert score(f"{EXAMPLES} --model model --key a.key")[0] == len(
        Path("a.key").read_text().splitlines()
    )


def test_answers_to_sensevals_all_words_name_the_text():
    Path("a.xml").write_text('<text id="d000">The <head id="d000.s0.t1">dog</head> barked.</text>')
    assert run("evaluate a.xml --answers a.out") == 0
    assert Path("a.out").read_text() == "d000 d000.s0.t1 dog%1:05:00::\n"
    assert score("a.xml --key a.out")[0] == 1


def test_suggestions_as_a_workbook():
    Path("a.jsonl").write_text('{"id": 1.10, "text": "=1+1 said the bank."}')
    assert run("suggest a.jsonl --word bank --output next.xlsx") == 0
    header, row = openpyxl.load_workbook("next.xlsx").active.values
    assert dict(zip(header, row, strict=True))["text"] == "=1+1 said the bank." and "1.10" in row
    assert run("suggest a.jsonl --word bank --output next.ods") != 0
    assert not Path("next.ods").exists()


@given(st.lists(st.sampled_from(["=" * 500, "'s" * 300, ":)" * 300, "a" * 500, " ", "\n", "dog"])))
def test_long_runs_are_cut_without_loss(blank, parts):
    text = "".join(parts)
    assert tokenise(blank.tokenizer, text).text == text == "".join(p for _, p in pieces(text))


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.mark.parametrize(
    "command",
    [
        "tag a.csv",
        f"tag --text dog.{RUN}",
        f"explain dog…{RUN} --word dog",
        "evaluate a.csv",
        "evaluate a.csv --raw",
        "suggest a.csv --word dog",
        "train a.csv --unlabeled a.csv --output model",
    ],
    ids=lambda command: command[:20],
)
def test_no_command_gives_the_tokenizer_a_long_run(monkeypatch, command):
    class Watched(spacy.tokenizer.Tokenizer):
        def __call__(self, text):
            assert "=" * 400 not in text
            seen.append(text.count("="))
            return super().__call__(text)

    seen = []
    monkeypatch.setattr(spacy.language, "Tokenizer", Watched)
    rows = f"The dog barked. {RUN},dog,dog%1:05:00::\nA hot dog.,dog,dog%1:13:01::\n"
    Path("a.csv").write_text(f"text,word,sense\n{rows}")
    assert run(command) == 0
    assert sum(seen) >= len(RUN)
