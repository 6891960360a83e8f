"""What is run on the English lexical sample alone: cross-validation, and the perceptrons."""

from pathlib import Path

from spacy_kernel_wsd.corpora.senseval.keys import read_sensemap
from spacy_kernel_wsd.training.experts.cross_validation import TunedSvm, best_candidates
from spacy_kernel_wsd.training.experts.svm import Svm
from spacy_kernel_wsd.training.fit import Recipe

from .lexical_samples import BASELINE, DOMAIN, PLAIN, Results
from .markdown import NOTHING, difference, f1, table
from .setups import Setup
from .tasks import Answers, Task, svm_of


def cross_validation(task: Task, recipe: Recipe) -> tuple[Answers, list[str]]:
    """The answers with the chosen settings, and a table of all that were tried."""
    svm, examples = svm_of(recipe, TunedSvm), task.equipped(recipe)
    candidates = svm.cross_validate(examples)
    winners = best_candidates(candidates)
    chosen, kernels = svm.apply(examples, winners)
    rows = [
        [
            f"{each.kernel or 'SVM'}: " + ", ".join(f"{k} = {v}" for k, v in each.settings.items()),
            f"{100 * each.accuracy:.1f}",
            "chosen" * (each in winners),
        ]
        for each in candidates
    ]
    settled = Svm(**{name: getattr(chosen, name) for name in Svm.__dataclass_fields__})
    return task.run(Recipe(kernels, {"svm": settled}, recipe.resources)), [
        "## Cross-validation of n, λ and C",
        f"Accuracy of {DOMAIN} in {svm.folds} folds of the English training set. `length` is n and "
        "`decay` is λ. Each row keeps the config's other settings.",
        table(["settings", "accuracy", ""], rows),
    ]


def perceptrons(task: Task, results: Results, tuned: Answers, sensemap: Path) -> list[str]:
    groups, gold = read_sensemap(sensemap) if sensemap.exists() else None, results.gold
    flat, multi = (task.run(Setup.load(name).recipe) for name in ("perceptron", "multi_component"))
    answers = {name: results.answers[name] for name in (BASELINE, PLAIN, DOMAIN)} | {
        f"{DOMAIN}, cross-validated": tuned,
        "flat perceptron": flat,
        "multi-component perceptron": multi,
    }
    rows = [
        [name, f1(gold, each), f1(gold, each, groups) if groups else NOTHING]
        for name, each in answers.items()
    ]
    return [
        "## The perceptrons, and coarse scores",
        "Senseval-3 English. The second paper's own scores are not in the part of it that we have.",
        table(["", "fine", "coarse"], rows),
        f"Multi-component − flat, fine-grained: {difference(gold, multi, flat)}.",
    ]
