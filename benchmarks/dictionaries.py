"""Measure tagging from definitions alone, and "none of mine". The results are Markdown.

python -m benchmarks.dictionaries wiktionary english.jsonl.gz dev.jsonl [--base M]
python -m benchmarks.dictionaries acronyms uad_dict.json uad_test.json [--base M]
python -m benchmarks.dictionaries none senseval.zip [--base M]
python -m benchmarks.dictionaries none EnglishLS.train --sensemap SENSEMAP --words arm bank party
python -m benchmarks.dictionaries none test.xml key --lang es [--base M]
"""

import argparse
import random
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from spacy.tokens import Doc

from benchmarks.own_senses import Trainer, first_of_each, label, print_table
from spacy_kernel_wsd import train
from spacy_kernel_wsd.contexts.given import given_targets
from spacy_kernel_wsd.contexts.labelled import Instance, LabelledText
from spacy_kernel_wsd.contexts.tokens import Tokens
from spacy_kernel_wsd.corpora.docs import instances_of, to_docs
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.evaluation.breakdown import run_test_set
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.view import View
from spacy_kernel_wsd.pipeline.loading import component_of

EXAMPLES, TESTS = 10, 60
DRAWS = 2
DEV_EVERY = 5


def definitions(senses: Any, tests: dict[str, list], base: str | None, cosine: str | None) -> None:
    start = time.process_time()
    nlp = train(senses=senses, base=base).nlp
    rows: list = [["Processor seconds to build", time.process_time() - start]]
    for name, texts in tests.items():
        results = run_test_set(nlp, texts).results or {}
        rows += [
            [name, 100 * results["f"]],
            [f"{name}, first sense", 100 * results["first_sense_f"]],
        ]
        if cosine:
            inventory = component_of(nlp).sense_model.inventory
            rows.append([f"{name}, cosine", cosine_accuracy(cosine, inventory, texts)])
    print_table(["", base or "default"], rows)


def cosine_accuracy(encoder: str, inventory: Inventory, texts: Sequence[LabelledText]) -> float:
    """The definition whose mean-pooled vector is nearest to the whole text's."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    candidates = [inventory.senses(x.instances[0].lemma, x.instances[0].pos) for x in texts]
    defined = {sense.definition or "" for senses in candidates for sense in senses}
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    vectors = {}
    for batch in spacy.util.minibatch(sorted(defined | {x.text for x in texts}, key=len), 64):
        inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
        with torch.no_grad():
            sums = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
        vectors.update(zip(batch, torch.nn.functional.normalize(sums).numpy(), strict=True))
    right = 0
    for text, senses in zip(texts, candidates, strict=True):
        cosines = [vectors[sense.definition or ""] @ vectors[text.text] for sense in senses]
        right += bool(senses) and senses[np.argmax(cosines)].key in text.instances[0].senses
    return 100 * right / len(texts)


def acronyms(dictionary: Path, uses: Path) -> tuple[list[dict], dict[str, list]]:
    """GLADIS's files. Settings were chosen with a fifth of the acronyms, which are set apart."""
    listed: Any = srsly.read_json(dictionary)
    senses = [
        {"word": word, "sense": f"{word}{number}", "definition": expansion}
        for word, expansions in listed.items()
        for number, (expansion, _) in enumerate(expansions)
    ]
    keys = {(each["word"], each["definition"]): each["sense"] for each in senses}
    tests = defaultdict(list)
    for row in srsly.read_jsonl(uses):
        word, text, name = row["short_term"], " ".join(row["tokens"]), str(row["index"])
        start, key = text.index("__ABB__"), keys.get((word, row["long_term"]), "unlisted")
        instance = Instance(name, ((start, start + len(word)),), (key,), word.lower())
        part = "Test" if zlib.crc32(word.encode()) % DEV_EVERY else "Dev"
        tests[part].append(LabelledText(name, text.replace("__ABB__", word), (instance,)))
    return senses, tests


def samples(
    files: Sequence[Path], sensemap: Path | None, words: Sequence[str], lang: str
) -> Iterator[list[Doc]]:
    """Each word's examples. Labels become numbers, so that they give no hint."""
    lines = (line.split() for line in sensemap.read_text().splitlines()) if sensemap else ()
    coarse, numbers = {line[0]: line[-1] for line in lines if line}, {}
    by_word = defaultdict(list)
    for text in {text.text: text for text in read_labelled(*files)}.values():
        instance = text.instances[0]
        senses = {coarse.get(sense, sense) for sense in instance.senses} - {"U"}
        if len(senses) == 1 and (not words or instance.lemma in words):
            number = (str(numbers.setdefault(senses.pop(), len(numbers))),)
            by_word[instance.lemma].append(
                replace(text, instances=(replace(instance, senses=number),))
            )
    for texts in by_word.values():
        random.Random(0).shuffle(texts)
        by_sense = defaultdict(list)
        for text in texts:
            by_sense[text.instances[0].senses].append(text)
        groups = (
            x[: DRAWS * EXAMPLES + TESTS] for x in by_sense.values() if len(x) >= 2 * EXAMPLES
        )
        yield list(to_docs((text for group in groups for text in group), spacy.blank(lang)))


def declined(model: Model, tokens: Tokens, docs: Sequence[Doc]) -> np.ndarray:
    instances = [instances_of(doc) for doc in docs]
    targets = given_targets(tokens, instances, model.inventory, model.finder)
    return model.predict(targets, View()).declined


def none_of_mine(
    files: Sequence[Path], sensemap: Path | None, words: Sequence[str], base: str | None, lang: str
) -> None:
    trainer, rows = Trainer(base, lang), []
    for docs in filter(None, samples(files, sensemap, words, lang)):
        tokens, labels = trainer.analyser.read(docs), np.array([label(doc) for doc in docs])
        kept, refused, lost = [], [], []
        for draw in range(DRAWS):
            earlier = first_of_each(docs, draw * EXAMPLES)
            taught = [x for x in first_of_each(docs, (draw + 1) * EXAMPLES) if x not in earlier]
            fresh = np.array([doc not in taught for doc in docs])
            lost.append(declined(trainer.fit(taught), tokens, docs)[fresh].mean())
            for sense in np.unique(labels) if len(set(labels)) > 1 else ():
                model = trainer.fit([doc for doc in taught if label(doc) == sense])
                verdicts = declined(model, tokens, docs)
                kept.append(1 - verdicts[fresh & (labels == sense)].mean())
                refused.append(verdicts[labels != sense].mean())
        if kept:
            figures = np.mean(kept), np.mean(refused), np.mean([kept, refused]), np.mean(lost)
            rows.append([instances_of(docs[0])[0].lemma, *(100 * each for each in figures)])
    if not rows:
        raise SystemExit(f"No word has two senses with {2 * EXAMPLES} examples each.")
    rows.append(["Mean", *np.mean([row[1:] for row in rows], axis=0)])
    print_table(["Word", "Kept", "Turned away", "Mean", "Turned away with all senses known"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["wiktionary", "acronyms", "none"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--base")
    parser.add_argument("--cosine", help="a sentence encoder's Hugging Face id, to compare with")
    parser.add_argument("--lang", default="en", help="of the examples, for `none`")
    parser.add_argument("--sensemap", type=Path)
    parser.add_argument("--words", nargs="+", default=[])
    args = parser.parse_args()
    if args.measure == "none":
        none_of_mine(args.files, args.sensemap, args.words, args.base, args.lang)
    elif args.measure == "acronyms":
        definitions(*acronyms(*args.files), args.base, args.cosine)
    else:
        definitions(args.files[0], {"Dev": read_labelled(args.files[1])}, args.base, args.cosine)


if __name__ == "__main__":
    main()
