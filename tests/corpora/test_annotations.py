import csv
import json

import pytest

from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.errors import DataError

TEXT = "😀 A crane by the bank."
SPANS = [(4, 9, "bird"), (17, 21, "river bank")]
PRODIGY = [{"start": a, "end": b, "token_start": 2, "label": label} for a, b, label in SPANS]
DOCCANO = [{"id": 1, "start_offset": a, "end_offset": b, "label": label} for a, b, label in SPANS]
# The emoji is two UTF-16 units.
STUDIO = [{"start": a + 1, "end": b + 1, "labels": [label]} for a, b, label in SPANS]
RESULT = [{"type": "labels", "value": each} for each in STUDIO]
CANCELLED = {
    "was_cancelled": True,
    "result": [{"type": "labels", "value": {**STUDIO[0], "labels": ["x"]}}],
}
EXPORTS = {
    "prodigy": [
        {"text": TEXT, "spans": PRODIGY, "answer": "accept"},
        {"text": TEXT, "spans": [{**PRODIGY[0], "label": "x"}], "answer": "reject"},
        {"text": "Nothing.", "_input_hash": 1, "answer": "accept"},
    ],
    "prodigy choices": [
        {"text": TEXT, "spans": [{"start": a, "end": b}], "accept": [label]}
        for a, b, label in SPANS
    ],
    "doccano": [{"id": 1, "text": TEXT, "label": SPANS}, {"id": 2, "text": "No.", "label": []}],
    "doccano 1.0": [{"id": 1, "data": TEXT, "label": SPANS}],
    "doccano relations": [{"id": 1, "text": TEXT, "entities": DOCCANO, "relations": []}],
    "studio": [
        {"id": 1, "data": {"text": TEXT}, "annotations": [{"result": RESULT}, CANCELLED]},
        {"id": 2, "data": {"text": "Nothing."}, "annotations": []},
    ],
    "studio, two annotators": [{"data": {"body": TEXT}, "annotations": [{"result": RESULT}] * 2}],
    "studio, own field": [{"text": TEXT, "meaning": STUDIO, "annotation_id": 1}],
    "studio, field named sense": [{"text": TEXT, "sense": STUDIO, "annotation_id": 1}],
    "studio, minimal": [{"text": TEXT, "label": STUDIO, "annotation_id": 1}],
}


def targets(path):
    return [
        (text.text[slice(*each.parts[0])], *each.senses)
        for text in read_labelled(path)
        for each in text.instances
    ]


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports(tmp_path, tool):
    (tmp_path / "a.json").write_text(json.dumps(EXPORTS[tool]))
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, EXPORTS[tool])))
    for path in tmp_path.iterdir():
        assert targets(path) == [("crane", "bird"), ("bank", "river bank")]


def test_label_studio_csv(tmp_path):
    with (tmp_path / "a.csv").open("w", encoding="utf8", newline="") as file:
        rows = [["annotation_id", "label", "text"], [1, json.dumps(STUDIO), TEXT], [2, "", "No."]]
        csv.writer(file).writerows(rows)
    assert targets(tmp_path / "a.csv") == [("crane", "bird"), ("bank", "river bank")]


def test_a_broken_span_names_its_line(tmp_path):
    (tmp_path / "a.jsonl").write_text('\n{"text": "A crane", "label": [[2, 7]]}')
    with pytest.raises(DataError, match="line 2: its spans"):
        read_labelled(tmp_path / "a.jsonl")


@pytest.mark.parametrize("start, text", [(7, "'' - A crane"), (6, "' - A crane")])
def test_an_apostrophe_goes_only_where_the_offsets_need_it(tmp_path, start, text):
    (tmp_path / "a.csv").write_text(f"text,start,end,sense\n'' - A crane,{start},{start + 5},a")
    assert read_labelled(tmp_path / "a.csv")[0].text == text
    assert targets(tmp_path / "a.csv") == [("crane", "a")]


def test_numbered_senses_joined_by_a_slash(tmp_path):
    (tmp_path / "a.xml").write_text(
        '<lexelt item="canal.n"><instance id="1"><answer senseid="1/3"/><answer senseid="a/b"/>'
        "<context><head>canal</head></context></instance></lexelt>"
    )
    assert targets(tmp_path / "a.xml") == [("canal", "1", "3", "a/b")]
