"""The command line. Each figure is a new process."""

import csv
from functools import partial
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import spacy
import srsly
from spacy.tokens import DocBin

from spacy_kernel_wsd.cli.tagging.formats import FORMATS
from spacy_kernel_wsd.corpora.formats import read_labelled

from .bench import Bench, Rows
from .timing import run_command, run_python

_SENTENCE = "They fished from the bank of the river."
_EXAMPLES = Path(__file__).parents[2] / "examples/examples.csv"
_PIPE = """
import srsly
from spacy_kernel_wsd.pipeline.loading import load_pipeline
for doc in load_pipeline("en").pipe(each["text"] for each in srsly.read_jsonl({!r})): pass
"""


def formats(bench: Bench) -> Rows:
    """The time on one sentence; and with that taken off, the throughput on a corpus."""
    tag = partial(run_command, bench.folder, "tag", "--output", "out", "--overwrite")
    inputs, texts = _inputs(bench)
    start, whole = (run_python(_PIPE.format(each), bench.folder).seconds for each in inputs)
    unit, words = whole - start, sum(len(text.split()) for text in texts)
    yield f"`nlp.pipe` on {words:,} words", f"{start:.1f} s", f"{words / unit:,.0f} words a second"
    wall = {}
    for name in FORMATS:
        small, large = (tag("--format", name, each) for each in inputs)
        wall[name], speed = large.wall - small.wall, unit / (large.seconds - small.seconds)
        yield f"`--format {name}`", f"{small.seconds:.1f} s", f"{speed:.0%} of `nlp.pipe`"
    start, whole = (tag("--format", "jsonl", "--processes", 2, each).wall for each in inputs)
    gain = wall["jsonl"] / (whole - start)
    yield "`--format jsonl --processes 2`", f"{start:.1f} s", f"{gain:.2f}× one process"
    part, nlp = texts[::4], spacy.blank("en")
    for name, some in (("small", [_SENTENCE]), ("large", part)):
        DocBin(docs=nlp.pipe(some)).to_disk(bench.folder / f"{name}.spacy")
    start, whole = (
        tag("--format", "jsonl", f"{name}.spacy").seconds for name in ("small", "large")
    )
    speed = unit * len(part) / len(texts) / (whole - start)
    yield "`--format jsonl` from a `DocBin`", f"{start:.1f} s", f"{speed:.0%} of `nlp.pipe`"


def others(bench: Bench) -> Rows:
    (small, large), texts = _inputs(bench)
    article = f"{texts[0]} {_SENTENCE}"
    rows = {
        "`senses`, a word / a key": [("senses", word) for word in ("banks", "bank%1:17:01::")],
        "`explain`, a sentence / an article": [
            ("explain", text, "--word", "bank") for text in (_SENTENCE, article)
        ],
        "`suggest`, a sentence / the corpus": [
            ("suggest", file, "--word", "bank") for file in (small, large)
        ],
        f"`train`, 50 / {_write_examples(bench):,} examples": [
            ("train", file, "--output", "own", "--overwrite") for file in (_EXAMPLES, "own.csv")
        ],
    }
    for name, commands in rows.items():
        yield name, *(f"{run_command(bench.folder, *each).seconds:.1f} s" for each in commands)


def memory(bench: Bench) -> Rows:
    counts, peaks = [bench.sized(count) for count in (1_000_000, 10_000_000)], []
    for count in counts:
        words = map("".join, islice(product(ascii_lowercase, repeat=7), count))
        with open(bench.folder / "words.txt", "w") as file:
            file.writelines(f"{line}\n" for line in iter(partial(_line, words), ""))
        arguments = "words.txt", "--split", "line", "--output", "words.csv"
        peaks.append(run_command(bench.folder, "tag", *arguments).peak)
    name = f"Peak memory of `tag` on {counts[0]:,} / {counts[1]:,} distinct words"
    yield name, *(f"{peak:.0f} MB" for peak in peaks)


def _line(words) -> str:
    return " ".join(islice(words, 100))


def _inputs(bench: Bench) -> tuple[list[str], list[str]]:
    """The names of a file of one sentence and of a corpus, and the corpus's texts."""
    texts, names = bench.some_texts(650), ["small.jsonl", "large.jsonl"]
    for name, some in zip(names, ([_SENTENCE], texts), strict=True):
        srsly.write_jsonl(bench.folder / name, ({"text": text} for text in some))
    return names, texts


def _write_examples(bench: Bench) -> int:
    """The Senseval-3 lexical sample as a user's table. Gives the number of its rows."""
    texts = read_labelled(bench.assets / "senseval3-en-ls/EnglishLS.train")[: bench.sized(2000)]
    rows = [
        (text.text, each.lemma, *each.parts[0], each.senses[0])
        for text in texts
        for each in text.instances
        if each.senses
    ]
    with open(bench.folder / "own.csv", "w", encoding="utf8", newline="") as file:
        csv.writer(file).writerows([("text", "word", "start", "end", "sense"), *rows])
    return len(rows)
