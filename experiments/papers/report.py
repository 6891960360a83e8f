"""Run every experiment for which there is data, and write one report."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_kernel_wsd.kernels.base import Resources
from spacy_kernel_wsd.outputs import whole

from .all_words import all_words
from .curves import curve_table, plot_curves
from .english import cross_validation, perceptrons
from .lexical_samples import Results, run_sample, sample_tables, sample_task
from .setups import ASSETS, Setup, Source

log = logging.getLogger(__name__)

_INTRODUCTION = """# The two papers, rerun

Figures are fine-grained F1 in per cent, with those of Giuliano, Gliozzo and Strapparava (2009) in
parentheses. A difference has its 95% paired bootstrap interval in brackets. The systems are those
of `configs/papers/`; `docs/papers.md` says where they depart from the papers."""
_NOT_COMPARABLE = (
    "† Not comparable with the paper: other data, tagged by spaCy's `md` pipelines. The "
    "Senseval-3 parts are scored in five folds, with a domain model from all of their texts."
)
_ALL_WORDS = "senseval3-en-aw/english-all-words.xml", "raganato/ALL.data.xml"


def write_report(folder: Path) -> None:
    """Write `report.md` and `curves.png`."""
    sections: list[str] = []
    samples, bnc = [], None
    english = Setup.load("k_wsd_domain")
    absent = {"Senseval-3 English": english.missing}
    if not english.missing:
        results, sections, bnc = _run_english(english)
        samples.append(results)
    for title, language, setup in _other_samples():
        absent[title] = setup.missing
        if not setup.missing:
            log.info("Running %s", title)
            task = sample_task(setup, setup.train.docs(), setup.test.docs() if setup.test else [])
            samples.append(run_sample(title, language, task, setup))

    sources = [Source(ASSETS / name, english.train.pipeline) for name in _ALL_WORDS]
    absent["All words"] = [str(each.path) for each in sources if not each.path.exists()]
    senseval, unified = (each.docs() if each.path.exists() else [] for each in sources)
    if senseval or unified:
        log.info("Running all words")
        sections += all_words(senseval, unified, bnc)

    if samples:
        with whole(folder / "curves.png") as draft:
            plot_curves(samples, draft)
        sections[:0] = [
            *("## Lexical samples", _NOT_COMPARABLE, *sample_tables(samples)),
            *("### Figure 1: learning curves", "![](curves.png)", curve_table(samples)),
        ]
    if lacking := [f"- {name}: no `{lacks[0]}`" for name, lacks in absent.items() if lacks]:
        sections += ["## Not run", "\n".join(lacking)]
    with whole(folder / "report.md") as draft:
        draft.write_text("\n\n".join([_INTRODUCTION, *sections]) + "\n", encoding="utf8")


def _run_english(setup: Setup) -> tuple[Results, list[str], Resources]:
    assert setup.test
    task = sample_task(setup, setup.train.docs(), setup.test.docs())
    log.info("Cross-validating English")
    tuned, grid = cross_validation(task, Setup.load("tuned").recipe)
    log.info("Running English")
    results = run_sample("English", "English", task, setup)
    log.info("Running the perceptrons")
    models = perceptrons(task, results, tuned, setup.train.path.with_suffix(".sensemap"))
    return results, [*grid, *models], task.equipped(setup.recipe).resources


def _other_samples() -> Iterator[tuple[str, str | None, Setup]]:
    """The official sets, which a user supplies, and then the free ones that stand in for them."""
    official = {name: Setup.load(name.lower()) for name in ("Catalan", "Italian", "Spanish")}
    yield from ((f"Official {name}", name, setup) for name, setup in official.items())
    for title, language, train, test in (
        (
            "Senseval-2 Spanish",
            "Spanish",
            "senseval2-es-ls/training.xml",
            "senseval2-es-ls/test.xml",
        ),
        ("Spanish, part", "Spanish", "senseval3-es-ca-dev/Spanish-dev.xml", None),
        ("Catalan, part", "Catalan", "senseval3-es-ca-dev/Catalan-dev.xml", None),
    ):
        setup = official[language]
        pipeline = setup.train.pipeline
        trained, tested = Source(ASSETS / train, pipeline), test and Source(ASSETS / test, pipeline)
        yield f"{title} †", None, replace(setup, train=trained, test=tested or None)
