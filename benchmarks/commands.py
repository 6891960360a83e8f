"""Throughput of `kernel-wsd tag`, relative to `nlp.pipe`, as a Markdown table.

    python benchmarks/commands.py CORPUS.txt

Each paragraph of the text is a document. Every row is a fresh process on the same documents, so
each pays for the same cold caches. Its time on a one-line input is its start-up, and is taken off.
"""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from spacy_kernel_wsd.cli.options import positive
from spacy_kernel_wsd.cli.tagging.formats import FORMATS
from spacy_kernel_wsd.files.streams import Layout, read_documents

TAG = [sys.executable, "-m", "spacy_kernel_wsd", "tag"]
PIPE = """
import json, sys
from spacy_kernel_wsd.pipeline.loading import load_pipeline
texts = (json.loads(line)["text"] for line in open(sys.argv[2]))
for doc in load_pipeline(sys.argv[1]).pipe(texts):
    pass
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="plain text; a million words or more is best")
    parser.add_argument("--model", default="en")
    parser.add_argument("--repeats", type=positive, default=3, help="the fastest run counts")
    parser.add_argument("--only", default="", help="just the rows whose names hold this")
    args = parser.parse_args()
    texts = [each.text for each in read_documents([args.corpus], print, Layout(split="paragraph"))]
    words = sum(len(text.split()) for text in texts)

    with tempfile.TemporaryDirectory() as folder:
        corpus, line = Path(folder, "corpus.jsonl"), Path(folder, "line.jsonl")
        corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        line.write_text('{"text": "They fished from the bank of the river."}\n')
        print(f"{words:,} words in {len(texts):,} documents; best of {args.repeats}.\n")
        print("| Run | Start-up, s | Words a second | Share of `nlp.pipe` |\n|---|--:|--:|--:|")
        baseline = None
        for name, command in rows(args.model):
            if baseline and args.only not in name:
                continue
            start_up = seconds([*command, str(line)], args.repeats)
            speed = words / (seconds([*command, str(corpus)], args.repeats) - start_up)
            baseline = baseline or speed
            print(
                f"| `{name}` | {start_up:.1f} | {speed:,.0f} | {speed / baseline:.0%} |", flush=True
            )
    print(f"| `--help` | {seconds([*TAG, '--help'], args.repeats):.2f} | | |")


def rows(model: str) -> Iterator[tuple[str, list[str]]]:
    """Names, and commands that lack only their input file."""
    model = str(Path(model).resolve()) if Path(model, "meta.json").exists() else model
    yield "nlp.pipe", [sys.executable, "-c", PIPE, model]
    options = [f"--format {name}" for name in FORMATS] + ["--format jsonl --processes 2"]
    if importlib.util.find_spec("ray"):
        options += [f"--ray local --processes {count}" for count in (1, 2)]
    for option in options:
        yield option, [*TAG, "--model", model, "--output", "out", *option.split()]


def seconds(command: list[str], repeats: int) -> float:
    one_thread, times = {**os.environ, "OMP_NUM_THREADS": "1"}, []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, env=one_thread, check=True, capture_output=True)
            times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    main()
