"""The figures of docs/languages.md. A language's `md` pipeline is used too, if it is installed."""

import argparse
import gc
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import spacy

from experiments.papers.markdown import table
from scripts.languages.choose import TESTED
from spacy_kernel_wsd import train
from spacy_kernel_wsd.contexts.labelled import Instance, LabelledText
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.evaluation.breakdown import run_test_set
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.model.catalogue import CONTEXTUAL, LANGUAGES, MULTILINGUAL, is_installed
from spacy_kernel_wsd.model.opening import wordnet
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.pipeline.loading import component_of, load_pipeline

_DEV_EVERY = 5
"""The settings for a base were chosen on every fifth sentence of ELEXIS."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    sizes = [[lang, *_sizes(wordnet(lang))] for lang in LANGUAGES]
    news = ["", "listed", "prior", "F1", "raw", "raw after md", "calibration", "time"]
    bases = [None, *[MULTILINGUAL] * is_installed(MULTILINGUAL)]
    models = [(x, CONTEXTUAL[x] if base else x) for base in bases for x in TESTED]
    dictionaries = [(lang, base) for base in bases for lang in ("es", "nl")]
    tables = [
        table(["", "words", "multiwords", "senses", "synsets"], sizes),
        table(news, [[model, *semeval(args.assets, lang, model)] for lang, model in models]),
        table(
            ["", "base", "instances", "first", "F1", "F1 without the dev fifth"],
            [[lang, base or "", *elexis(args.assets, lang, base)] for lang, base in dictionaries],
        ),
    ]
    with whole(args.output) as draft:
        draft.write_text("\n\n".join(tables) + "\n", encoding="utf8")
    print(args.output.read_text(encoding="utf8"))


def semeval(assets: Path, lang: str, model: str) -> Iterator[str]:
    texts = read_labelled(assets / f"semeval2013-multi/semeval2013-{lang}.data.xml")
    after_md = ["–", "–"]
    if spacy.util.is_package(name := f"{lang}_core_news_md"):
        # First, while the model's caches are empty.
        share = share_of_time(tagged := load_pipeline(model, name), [text.text for text in texts])
        after_md = [_percent(_raw(tagged, texts)["f"]), f"{share:.1%}"]
    nlp, inventory = load_pipeline(model), wordnet(lang)
    instances, answers, results = run_test_set(nlp, texts)
    assert results
    words = [(inventory[answers[x.id].sense], x.senses) for x in instances if x.id in answers]
    listed = sum(any(x.key in gold for x in inventory.senses(y.lemma, y.pos)) for y, gold in words)
    shares = listed / results["total"], results["first_sense_f"], results["f"]
    raw = _raw(nlp, texts)
    yield from map(_percent, [*shares, raw["f"]])
    yield from [after_md[0], f"{raw['calibration_error']:.2f}", after_md[1]]


def share_of_time(nlp: spacy.Language, texts: Sequence[str]) -> float:
    """The component's processor time over the rest's, once the first text has loaded both."""
    component = component_of(nlp)
    nlp(texts[0])
    gc.collect()
    start = time.process_time()
    docs = list(nlp.pipe(texts[1:], disable=[component.name]))
    rest = time.process_time() - start
    gc.collect()
    start = time.process_time()
    list(component.pipe(docs))
    return (time.process_time() - start) / rest


def elexis(assets: Path, lang: str, base: str | None) -> list[str]:
    """From the definitions alone, on the single words that have several senses."""
    senses = assets / f"elexis/elexis-wsd-{lang}_sense-inventory.tsv"
    nlp = train(senses=senses, lang=lang, base=base).nlp
    inventory = component_of(nlp).inventory

    def counts(instance: Instance) -> bool:
        return len(inventory.senses(instance.lemma, instance.pos)) > 1

    texts = read_labelled(assets / f"elexis/elexis-wsd-{lang}_corpus.conllu")
    texts = [replace(text, instances=tuple(filter(counts, text.instances))) for text in texts]
    instances, answers, results = run_test_set(nlp, texts)
    assert results
    dev = {each.id for text in texts[::_DEV_EVERY] for each in text.instances}
    rest = {each.id: each.senses for each in instances if each.id not in dev}
    right = sum(id in answers and answers[id].sense in senses for id, senses in rest.items())
    shares = results["first_sense_f"], results["f"], right / len(rest)
    return [f"{results['total']:,}", *map(_percent, shares)]


def _raw(nlp: spacy.Language, texts: Sequence[LabelledText]) -> dict:
    return run_test_set(nlp, texts, raw=True).results or {}


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"


def _sizes(inventory: Inventory) -> list[str]:
    multiwords = sum("_" in lemma for lemma in inventory.lemmas)
    sizes = len(inventory.lemmas), multiwords, len(inventory), len(set(inventory.synsets.tolist()))
    return [f"{size:,}" for size in sizes]


if __name__ == "__main__":
    main()
