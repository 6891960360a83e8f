"""What is run on the English lexical sample alone: cross-validation, and the perceptrons."""

import time
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_kernel_wsd.corpora.docs import instances_of
from spacy_kernel_wsd.corpora.senseval.keys import read_sensemap
from spacy_kernel_wsd.model.layering import answer
from spacy_kernel_wsd.training.experts.cross_validation import TunedSvm, best_candidates
from spacy_kernel_wsd.training.fit import Recipe
from spacy_kernel_wsd.training.sources import Sources, fit

from .lexical_samples import BASELINE, DOMAIN, PLAIN, Results
from .markdown import NOTHING, difference, f1, table
from .setups import Setup
from .tasks import Answers, System, Task, svm_of

TUNED = "K'_wsd, cross-validated"
_MODELS = {
    "k_wsd_domain": f"{DOMAIN}, as a trained model",
    "perceptron": "flat perceptron",
    "multi_component": "multi-component perceptron",
}


def cross_validation(task: Task, recipe: Recipe) -> tuple[System, list[str]]:
    """The system with the chosen settings, and a table of all that were tried."""
    svm, examples = svm_of(recipe, TunedSvm), task.equipped(recipe)
    candidates = svm.cross_validate(examples)
    winners, (chosen, kernels) = best_candidates(candidates), svm.choose(examples, candidates)
    rows = [
        [
            f"{each.kernel or 'SVM'}: " + ", ".join(f"{k} = {v}" for k, v in each.settings.items()),
            f"{100 * each.accuracy:.1f}",
            "chosen" * (each in winners),
        ]
        for each in candidates
    ]
    return task.system(Recipe(kernels, {"svm": chosen}, recipe.resources)), [
        "## Cross-validation of n, λ and C",
        f"Accuracy of {DOMAIN} in {svm.folds} folds of the English training set. `length` is n and "
        "`decay` is λ. Each row keeps the config's other settings.",
        table(["settings", "accuracy", ""], rows),
    ]


def trained_models(
    results: Results, docs: Sequence[Doc], test_docs: Sequence[Doc], sensemap: Path
) -> list[str]:
    """Train as the component does, and set those models beside the shared runs."""
    groups = read_sensemap(sensemap) if sensemap.exists() else None
    answers = {name: results.answers[name] for name in (BASELINE, PLAIN, DOMAIN, TUNED)}
    times = {}
    for config, name in _MODELS.items():
        setup, started, used = Setup.load(config), time.perf_counter(), time.process_time()
        answers[name] = model_answers(setup, docs, test_docs)
        times[name] = f"{time.perf_counter() - started:.0f} / {time.process_time() - used:.0f}"
    gold = results.gold
    rows = [
        [name, f1(gold, each), f1(gold, each, groups) if groups else NOTHING, times.get(name, "")]
        for name, each in answers.items()
    ]
    _, flat, multi = (answers[name] for name in _MODELS.values())
    return [
        "## The perceptrons, and coarse scores",
        "Senseval-3 English. Seconds are for training and testing on texts that are already "
        "tagged. The second paper's own scores are not in the part of it that we have.",
        table(["", "fine", "coarse", "seconds, wall / processor"], rows),
        f"Multi-component − flat, fine-grained: {difference(gold, multi, flat)}.",
    ]


def model_answers(setup: Setup, docs: Sequence[Doc], test_docs: Sequence[Doc]) -> Answers:
    sources = Sources(unlabeled=setup.unlabeled_path)
    model = fit(docs, spacy.blank(setup.lang), setup.recipe, sources).model
    instances = [instances_of(doc) for doc in test_docs]
    found = answer(model, model.analyser.read(test_docs), instances)
    ids = (each.id for in_doc in instances for each in in_doc)
    return {id: each.sense for id, each in zip(ids, found, strict=True) if each}
