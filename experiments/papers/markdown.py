"""Scores as Markdown."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from spacy_kernel_wsd.evaluation.scoring import score

from .bootstrap import paired_bootstrap
from .tasks import Answers

Gold = Mapping[str, Collection[str]]
NOTHING = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def f1(gold: Gold, answers: Answers | None, sensemap: Mapping[str, str] | None = None) -> str:
    return f"{100 * score(gold, answers, sensemap).f:.1f}" if gold and answers else NOTHING


def difference(gold: Gold, answers: Answers | None, baseline: Answers | None) -> str:
    if not (any(gold.values()) and answers and baseline):
        return NOTHING
    value, low, high = (100 * each for each in paired_bootstrap(gold, answers, baseline))
    return f"{value:+.1f} [{low:+.1f}, {high:+.1f}]"


def beside(ours: str, theirs: float | None, unit: str = "") -> str:
    """Our figure, then the published one in parentheses."""
    return ours if theirs is None else f"{ours} ({theirs}{unit})"
