"""Figure 1: learning curves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from .lexical_samples import PLAIN, SHARES, Results
from .markdown import table

_COLUMNS = 2


def plot_curves(samples: Sequence[Results], path: Path) -> None:
    rows = -(-len(samples) // _COLUMNS)
    figure = Figure(figsize=(4 * _COLUMNS, 2.8 * rows), layout="constrained")
    for number, results in enumerate(samples, 1):
        axes = figure.add_subplot(rows, _COLUMNS, number)
        for (name, curve), marker in zip(results.curves.items(), "so", strict=True):
            (line,) = axes.plot([100 * each for each in SHARES], curve, marker=marker, label=name)
            if theirs := results.theirs(name):
                axes.plot(100, theirs, "x", color=line.get_color(), label=f"{name}, published")
        axes.axhline(results.curves[PLAIN][-1], color="grey", linestyle=":")
        axes.set_title(results.title, fontsize="medium")
        axes.set(xlabel="Training examples (%)", ylabel="F1")
        axes.legend(fontsize="small", loc="lower right")
    figure.savefig(path, format="png", dpi=90)


def curve_table(samples: Sequence[Results]) -> str:
    rows = [
        [f"{results.title}, {name}", *(f"{value:.1f}" for value in curve)]
        for results in samples
        for name, curve in results.curves.items()
    ]
    return table(["", *(f"{share:.0%}" for share in SHARES)], rows)
