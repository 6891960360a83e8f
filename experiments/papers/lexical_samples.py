"""The first paper's experiments on a lexical sample: Tables 3 to 5, and Figure 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from spacy.tokens import Doc

from spacy_kernel_wsd.corpora.docs import instances_of
from spacy_kernel_wsd.evaluation.scoring import score
from spacy_kernel_wsd.training.components.prior import SenseFrequency
from spacy_kernel_wsd.training.experts.cross_validation import TunedSvm
from spacy_kernel_wsd.training.experts.svm import Svm
from spacy_kernel_wsd.training.fit import Recipe
from spacy_kernel_wsd.training.own.material import own_material
from spacy_kernel_wsd.training.sources import own_analyser

from .markdown import NOTHING, beside, difference, f1, table
from .published import published
from .setups import Setup
from .tasks import Answers, Task, svm_of, with_svm

PLAIN, DOMAIN, BASELINE = "K_wsd", "K'_wsd", "most frequent sense"
KERNEL_NAMES = {"bow": "K_BoW", "domain": "K_D", "coll": "K_Coll", "pos": "K_PoS"}
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
_DRAWS = 3
_NGRAMS, _HARD = "bigrams and trigrams", "hard matching"
_SYNONYMY, _PROXIMITY = "soft matching, WordNet", "soft matching, domain proximity"
_MATCHING = {
    _NGRAMS: ("word_ngrams", "tag_ngrams"),
    _HARD: ("hard",),
    _SYNONYMY: ("synonymy",),
    _PROXIMITY: ("proximity",),
    f"{_HARD} + K_PoS": ("hard", "pos"),
}


@dataclass(frozen=True)
class Results:
    title: str
    language: str | None
    """The paper's column, or None where the data is not the paper's."""
    gold: dict[str, tuple[str, ...]]
    kernels: list[str]
    answers: dict[str, Answers]
    curves: dict[str, list[float]]
    """F1 in per cent at each of SHARES."""

    def cell(self, row: str) -> str:
        return beside(f1(self.gold, self.answers.get(row)), self.theirs(row))

    def theirs(self, row: str) -> float | None:
        return published(row, self.language) if self.language else None

    def gain(self, row: str, baseline: str) -> str:
        return difference(self.gold, self.answers.get(row), self.answers.get(baseline))


def sample_task(setup: Setup, docs: Sequence[Doc], test_docs: Sequence[Doc]) -> Task:
    material = own_material(docs, [], own_analyser(setup.lang, None))
    if test_docs:
        tokens = material.examples.analyser.read(test_docs)
        task = Task.by_test_set(material, tokens, [*map(instances_of, test_docs)])
    else:
        task = Task.by_folds(material, docs)
    return replace(task, unlabeled=setup.unlabeled)


def run_sample(title: str, language: str | None, task: Task, setup: Setup) -> Results:
    """`setup` gives K'_wsd."""
    composites = {PLAIN: Setup.load("k_wsd").recipe, DOMAIN: setup.recipe}
    singles = single_kernels(task, setup.recipe)
    parts = singles | _matching(task, setup.lang)
    if len(task.splits) == 1:
        # One kernel is a quarter the size of a sum of four, so the config's C may not suit it.
        search = replace(svm_of(Setup.load("tuned").recipe, TunedSvm), grids={})
        for name, recipe in parts.items():
            tuner = replace(search, kernels=svm_of(recipe, Svm).kernels)
            parts[name] = with_svm(recipe, C=tuner.tune(task.equipped(recipe))[0].C)
    baseline = {BASELINE: Recipe({}, {"prior": SenseFrequency(smoothing=1e-3)})}
    answers = {name: task.run(recipe) for name, recipe in (composites | parts | baseline).items()}
    # Folds already average over different samples.
    draws = range(_DRAWS if len(task.splits) == 1 else 1)

    def mean_f1(name: str, share: float) -> float:
        runs = [task.run(composites[name], share, seed) for seed in draws if share < 1]
        return 100 * float(np.mean([score(task.gold, each).f for each in runs or [answers[name]]]))

    curves = {name: [mean_f1(name, share) for share in SHARES] for name in composites}
    return Results(title, language, task.gold, list(singles), answers, curves)


def single_kernels(task: Task, recipe: Recipe) -> dict[str, Recipe]:
    names = svm_of(recipe, Svm).kernels or recipe.kernels
    return {KERNEL_NAMES.get(name, name): x for name in names if (x := task.only(recipe, name))}


def share_needed(curve: Sequence[float], goal: float) -> float | None:
    """Where a curve, as straight lines between its points, first reaches a goal."""
    for point, value in enumerate(curve):
        if value >= goal:
            segment = slice(max(point - 1, 0), point + 1)
            return float(np.interp(goal, curve[segment], SHARES[segment]))
    return None


def sample_tables(samples: Sequence[Results]) -> list[str]:
    header = ["", *(each.title for each in samples)]

    def scores(*rows: str) -> list[list[str]]:
        return [[row, *(each.cell(row) for each in samples)] for row in rows]

    def gains(*pairs: tuple[str, str]) -> list[list[str]]:
        return [[f"{a} − {b}", *(each.gain(a, b) for each in samples)] for a, b in pairs]

    kernels = dict.fromkeys(name for each in samples for name in each.kernels)
    singles = scores(*kernels, PLAIN, DOMAIN) + gains(("K_D", "K_BoW"))
    matching = scores(*_MATCHING) + gains((_HARD, _NGRAMS), (_SYNONYMY, _HARD), (_PROXIMITY, _HARD))
    summary = [
        ["instances scored", *(f"{len(each.gold):,}" for each in samples)],
        *scores(BASELINE, "agreement between annotators", "best system at Senseval-3"),
        *scores(PLAIN, DOMAIN),
        *gains((DOMAIN, PLAIN)),
        [f"examples with which {DOMAIN} equals {PLAIN}", *map(_share_cell, samples)],
    ]
    return [
        *("### Table 3: each kernel", table(header, singles)),
        *("### Table 4: ways to match nearby words", table(header, matching)),
        *("### Table 5: summary", table(header, summary)),
    ]


def _matching(task: Task, lang: str) -> dict[str, Recipe]:
    recipe = Setup.load("matching").recipe
    if lang != "en":
        kernels = {name: each for name, each in recipe.kernels.items() if name != "synonymy"}
        makers = {name: each for name, each in recipe.resources.items() if name != "synonyms"}
        recipe = Recipe(kernels, {"svm": replace(svm_of(recipe, Svm), kernels=None)}, makers)
    tagged = task.only(recipe, "pos")
    rows = {row: names for row, names in _MATCHING.items() if tagged or "pos" not in names}
    return {row: each for row, names in rows.items() if (each := task.only(recipe, *names))}


def _share_cell(results: Results) -> str:
    share = share_needed(results.curves[DOMAIN], results.curves[PLAIN][-1])
    return beside(NOTHING if share is None else f"{share:.0%}", results.theirs("share"), "%")
