"""Timing work in this process, and in new ones."""

import gc
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_kernel_wsd.model.model import Model

# The kernel's count for a child would start from this process's peak.
_REPORT = """
import os, sys, time
lines = [line.split() for line in open("/proc/self/status")]
sizes = [line[1] for line in lines if line[0] in ("VmHWM:", "RssAnon:")]
print(time.process_time(), *sizes, file=sys.stderr, flush=True)
os._exit(0)
"""
_COMMAND = "from spacy_kernel_wsd.cli.main import main\nassert not main({!r})"


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def use_up(items: Iterable) -> None:
    deque(items, maxlen=0)


def fresh_pipeline(model: Model, **settings: object) -> Language:
    """A blank one, whose model is loaded and compiled but has met none of the text's words."""
    nlp = spacy.blank(model.analyser.lang)
    wsd = nlp.add_pipe("kernel_wsd", config={"model": None, **settings})
    analyser = replace(model.analyser, language=replace(model.analyser.language))
    wsd.sense_model = replace(model, analyser=analyser)
    nlp("He gave the old bank up, quoth Zork.")
    return nlp


def tagging(
    model: Model, inputs: list[Doc] | list[str], piped: bool, repeats: int = 3, **settings: object
) -> float:
    """The least time to tag copies of some Docs, or to tokenise and tag some texts."""
    times = []
    for _ in range(repeats):
        nlp = fresh_pipeline(model, **settings)
        is_raw = isinstance(inputs[0], str)
        tag = nlp if is_raw else nlp.get_pipe("kernel_wsd")
        copies = inputs if is_raw else [doc.copy() for doc in inputs]
        results = tag.pipe(copies) if piped else map(tag, copies)
        times.append(seconds(lambda results=results: use_up(results)))
    return min(times)


class Run(NamedTuple):
    seconds: float
    """Of the processor, in the process itself."""
    wall: float
    peak: float
    private: float
    """Megabytes at the end that no other process could share."""


def run_python(code: str, folder: Path, **variables: str) -> Run:
    command = [sys.executable, "-c", code + _REPORT]
    env, start = os.environ | {"OMP_NUM_THREADS": "1"} | variables, time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    spent = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(f"{code} failed:\n{done.stderr}")
    own, peak, private = map(float, done.stderr.split()[-3:])
    return Run(own, spent, peak / 1024, private / 1024)


def run_command(folder: Path, *arguments: object) -> Run:
    return run_python(_COMMAND.format(list(map(str, arguments))), folder)
