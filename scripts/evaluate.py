"""Score a model on held-out SemCor, the all-words test sets that were fetched, and today's text."""

import argparse
import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from scripts.datasets.princeton import split_semcor
from scripts.todays_text import everyday, masc, streusle
from spacy_kernel_wsd.contexts.labelled import LabelledText
from spacy_kernel_wsd.corpora.formats import find_key, read_labelled
from spacy_kernel_wsd.corpora.semcor import read_semcor
from spacy_kernel_wsd.evaluation.breakdown import Run, confidences, format_table, run_test_set
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.pipeline.loading import component_of, load_pipeline

TEST_SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015", "ALL")
THRESHOLDS = np.arange(20) / 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path, help="writes OUTPUT.json, .txt and .svg")
    parser.add_argument("--pipeline", default="en_core_web_sm")
    parser.add_argument("--everyday", type=Path, default=Path("data/everyday"))
    args = parser.parse_args()

    pipelines = {name: load_pipeline(args.model, name) for name in (args.pipeline, "blank:en")}
    inventory = component_of(pipelines["blank:en"]).inventory
    semcor = read_semcor(args.assets / "nltk_data/corpora/semcor.zip", inventory)
    sets: dict[str, list[LabelledText]] = {"held-out SemCor": split_semcor(semcor)[1]}
    for name in TEST_SETS:
        path = args.assets / "raganato" / f"{name}.data.xml"
        if path.exists() and find_key(path):
            sets[name] = read_labelled(path)

    runs: dict[str, Run] = {}
    for name, texts in sets.items():
        settings = [(args.pipeline, False)]
        if name in ("held-out SemCor", "ALL"):
            settings += [("blank:en", False), (args.pipeline, True), ("blank:en", True)]
        for pipeline, raw in settings:
            title = f"{name}, {'raw' if raw else 'targets given'}, {pipeline}"
            runs[title] = run_test_set(pipelines[pipeline], texts, raw)

    # The last set is ALL, if that was fetched.
    coarse, last = load_pipeline(args.model, args.pipeline, grain="coarse"), list(sets)[-1]
    runs[coarse_name := f"{last}, targets given, coarse"] = run_test_set(coarse, sets[last])

    missing = [name for name in TEST_SETS if name not in sets]
    curve_name = f"{'ALL' if 'ALL' in sets else 'held-out SemCor'}, targets given, {args.pipeline}"
    curve = coverage_curve(runs[curve_name])
    results = {title: run.results for title, run in runs.items() if run.results}
    report = "".join(f"{title}\n{format_table(each)}\n\n" for title, each in results.items())
    report += "".join(f"{name}: not evaluated, as it could not be fetched\n" for name in missing)
    today = {"MASC, test part": masc(args.assets, "test", pipelines[args.pipeline], inventory)}
    for name, nlp in pipelines.items():
        modern = load_pipeline(args.model, name, inventory="modern")
        if (args.assets / "streusle").exists():
            today[f"STREUSLE, test part, {name}"] = streusle(args.assets, "test", nlp)
        for part in ("dev", "test"):
            scores = everyday(args.everyday / f"{part}.txt", nlp, modern, inventory)
            today[f"Everyday text (model-labelled), {part} part, {name}"] = scores
    for title, scores in today.items():
        report += (
            f"{title}\n" + "".join(f"{x:>10.4g}  {name}\n" for name, x in scores.items()) + "\n"
        )
    summary = {
        "results": results | today,
        "not_evaluated": missing,
        "coverage": {curve_name: curve, coarse_name: coverage_curve(runs[coarse_name])},
    }
    for suffix, text in ((".txt", report), (".json", json.dumps(summary, indent=2))):
        with whole(args.output.with_suffix(suffix)) as draft:
            draft.write_text(text, encoding="utf8")
    if find_spec("matplotlib"):
        plot(curve, curve_name, args.output.with_suffix(".svg"))
    print(report)


def coverage_curve(run: Run) -> list[dict[str, float]]:
    probabilities, right = confidences([each for each in run.instances if each.senses], run.answers)
    kept = ((threshold, probabilities >= threshold) for threshold in THRESHOLDS)
    return [
        {"min_score": threshold, "coverage": sure.mean(), "accuracy": right[sure].mean()}
        for threshold, sure in kept
        if sure.any()
    ]


def plot(curve: list[dict[str, float]], title: str, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    points = [(100 * row["coverage"], 100 * row["accuracy"]) for row in curve]
    axes.plot(*zip(*points, strict=True), marker="o", markersize=3)
    for row, point in list(zip(curve, points, strict=True))[6::2]:
        axes.annotate(f"{row['min_score']:.1f}", point, (4, 4), textcoords="offset points")
    axes.set(xlabel="Ambiguous targets tagged (%)", ylabel="Accuracy (%)")
    axes.set_title(f"The effect of min_score: {title}", fontsize="medium")
    axes.grid(alpha=0.3)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), whole(path) as draft:
        figure.savefig(draft, format="svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
