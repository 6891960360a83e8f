"""Measure training on a user's own senses, and print the results as Markdown.

python benchmarks/own_senses.py curves assets/nltk_data/corpora/senseval.zip [--base en]
python benchmarks/own_senses.py suggest assets/nltk_data/corpora/senseval.zip
python benchmarks/own_senses.py scale
"""

import argparse
import csv
import os
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spacy.tokens import Doc

from spacy_kernel_wsd.corpora.docs import instances_of, to_docs
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.dictionaries.formats import Senses
from spacy_kernel_wsd.files.streams import Document
from spacy_kernel_wsd.model.layering import answer
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.pipeline.loading import component_of, load_pipeline
from spacy_kernel_wsd.training.own.layers import train_own
from spacy_kernel_wsd.training.own.suggesting import suggest
from spacy_kernel_wsd.training.recipes import default_recipe
from spacy_kernel_wsd.training.sources import own_analyser

SIZES = (3, 10, 30, None)
DRAWS = 3
TEST, POOL = 500, 1500
STEP, LABELS = 20, 200


class Trainer:
    """The default training. With no definitions, calibration changes no answer, so it is off."""

    def __init__(self, base: str | None = None, lang: str = "en") -> None:
        self.base = open_model(base) if base else None
        self.analyser = own_analyser(lang, self.base)
        self.recipe = replace(default_recipe(lang), rounds=0)

    def fit(self, docs: Sequence[Doc]) -> Model:
        return train_own(docs, Senses([], []), self.analyser, self.base, self.recipe)[0]


def label(doc: Doc) -> str:
    return doc.spans["senses"][0].label_


def accuracy(guesses: Sequence[str], test: Sequence[Doc]) -> float:
    return 100 * float(np.mean(np.array(guesses) == [label(doc) for doc in test]))


def model_accuracy(model: Model, test: Sequence[Doc]) -> float:
    top, instances = replace(model, base=None), [instances_of(doc) for doc in test]
    answers = answer(top, model.analyser.read(test), instances)
    return accuracy([each.sense if each else "" for each in answers], test)


def splits(path: Path) -> Iterator[tuple[str, int, list[Doc], list[Doc]]]:
    """For each word and draw, shuffled training and test examples with no text in common."""
    by_word, numbers = defaultdict(list), {}
    for text in {text.text: text for text in read_labelled(path)}.values():
        (instance,) = text.instances
        # Labels such as "phone" would count as definitions, which the baselines cannot use.
        senses = (str(numbers.setdefault(instance.senses[0], len(numbers))),)
        by_word[instance.lemma].append(replace(text, instances=(replace(instance, senses=senses),)))
    for word, texts in by_word.items():
        docs = list(to_docs(texts, spacy.blank("en")))
        for draw in range(DRAWS):
            random.Random(draw).shuffle(docs)
            yield word, draw, docs[TEST:], docs[:TEST]


def first_of_each(docs: Sequence[Doc], size: int | None) -> list[Doc]:
    by_sense = defaultdict(list)
    for doc in docs:
        by_sense[label(doc)].append(doc)
    return [doc for group in by_sense.values() for doc in group[:size]]


def print_table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in row), "|")


def curves(path: Path, bases: Sequence[str]) -> None:
    trainers = {"`train`": Trainer()} | {f"`train --base {name}`": Trainer(name) for name in bases}
    results = defaultdict(lambda: defaultdict(list))
    for _, draw, rest, test in splits(path):
        commonest = Counter(map(label, rest)).most_common(1)[0][0]
        for size in SIZES if draw == 0 else SIZES[:-1]:
            docs = first_of_each(rest, size)
            results["Commonest sense"][size].append(accuracy([commonest], test))
            for name, longest in (("words", 1), ("words and pairs", 2)):
                terms = TfidfVectorizer(ngram_range=(1, longest), sublinear_tf=True)
                regression = make_pipeline(terms, LogisticRegression(C=100, max_iter=500))
                regression.fit([doc.text for doc in docs], [label(doc) for doc in docs])
                guesses = regression.predict([doc.text for doc in test])
                results[f"TF-IDF regression, {name}"][size].append(accuracy(guesses, test))
            for name, trainer in trainers.items():
                results[name][size].append(model_accuracy(trainer.fit(docs), test))
    rows = [[name, *(np.mean(row[size]) for size in SIZES)] for name, row in results.items()]
    print_table(["Examples a sense", *(size or "all" for size in SIZES)], rows)


def simulate(path: Path) -> None:
    """Start from one example a sense, and add labels in steps, at random or as suggested."""
    trainer, nlp, counts = Trainer(), load_pipeline("en"), range(STEP, LABELS + 1, STEP)
    results = defaultdict(lambda: defaultdict(list))
    for word, _, rest, test in splits(path):
        for way in ("Random", "`suggest`"):
            chosen = first_of_each(rest, 1)
            pool = {n: doc for n, doc in enumerate(rest[:POOL]) if doc not in chosen}
            model = trainer.fit(chosen)
            for count in counts:
                picks, wanted = list(pool), count - len(chosen)
                if way != "Random":
                    component_of(nlp).sense_model = model
                    documents = (Document(n, "", doc) for n, doc in pool.items())
                    # Only one occurrence in each text has a label to reveal.
                    picks = [
                        each.id
                        for each in suggest(nlp, documents, word, 2 * wanted)
                        if each.start == pool[each.id].spans["senses"][0].start_char
                    ]
                chosen += [pool.pop(n) for n in picks[:wanted]]
                model = trainer.fit(chosen)
                results[way][count].append(model_accuracy(model, test))
    means = {way: [np.mean(row[count]) for count in counts] for way, row in results.items()}
    print_table(["Labels", *counts], [[way, *row] for way, row in means.items()])
    goal = means["Random"][-1]
    needed = np.interp(goal, np.maximum.accumulate(means["`suggest`"]), counts)
    print(
        f"\n`suggest` reaches {goal:.1f} with {needed:.0f} labels, and random picks with {LABELS}."
    )


def sentences(count: int) -> Iterator[tuple[int, list[str]]]:
    """Topics and sentences of 25 tokens, from WordNet's words with Zipf's frequencies."""
    words = np.array([word for word in open_model("en").inventory.lemmas if word.isalpha()], object)
    words, generator = words[words != "crane"], np.random.default_rng(0)
    generator.shuffle(words)
    chances = np.cumsum(1 / np.arange(1, len(words) + 1))
    for number in range(count):
        ranks = chances.searchsorted(generator.random(24) * chances[-1])
        ranks[::2] += number % 4 * 100
        yield number % 4, [*words[ranks % len(words)], "."]


def write_examples(path: Path, count: int) -> None:
    with path.open("w", newline="", encoding="utf8") as file:
        rows = (
            ["crane", topic, " ".join([*words[:12], "crane", *words[12:]])]
            for topic, words in sentences(count)
        )
        csv.writer(file).writerows([["word", "sense", "text"], *rows])


def timed_training(*arguments: object) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of processor time, and peak gigabytes, start-up included."""
    command = [sys.executable, "-m", "spacy_kernel_wsd", "train", *map(str, arguments)]
    quiet, start = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)], time.perf_counter()
    _, status, usage = os.wait4(
        os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0
    )
    if status:
        sys.exit(f"{command} failed.")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def scale() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        examples, corpus = Path(name, "examples.csv"), Path(name, "corpus.txt")
        arguments = examples, "--overwrite", "--output", Path(name, "model")
        # The first run, which may compile the kernels, is not reported.
        for count in (20, 500, 25_000, 100_000):
            write_examples(examples, count)
            rows.append([f"{count:,} examples of one word", *timed_training(*arguments)])
        write_examples(examples, 500)
        with corpus.open("w", encoding="utf8") as file:
            file.writelines(" ".join(words) + "\n" for _, words in sentences(800_000))
        timings = timed_training(*arguments, "--unlabeled", corpus)
        rows.append(["500 examples and 20 million unlabeled tokens", *timings])
    print_table(["Training", "Seconds", "Processor seconds", "Peak GB"], rows[1:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["curves", "suggest", "scale"])
    parser.add_argument("corpus", nargs="?", type=Path, help="NLTK's senseval.zip")
    parser.add_argument("--base", action="append", default=[], help="add a line for this base")
    args = parser.parse_args()
    if args.measure == "scale":
        scale()
    elif args.corpus is None:
        parser.error("give NLTK's senseval.zip")
    elif args.measure == "curves":
        curves(args.corpus, args.base)
    else:
        simulate(args.corpus)
