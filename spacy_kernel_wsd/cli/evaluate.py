"""`kernel-wsd evaluate`: score a model on labelled data."""

import argparse
import json
import sys
from pathlib import Path

from ..errors import ConfigError, DataError
from ..outputs import check_file, whole
from .options import add_view_options, view_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="any file that train reads")
    parser.add_argument("--key", type=Path, help="the right senses, if DATA does not hold them")
    parser.add_argument("--sensemap", type=Path, help="groups of senses, for a coarse score")
    add_view_options(parser)
    parser.add_argument(
        "--raw", action="store_true", help="hide the targets; a missed one counts as wrong"
    )
    parser.add_argument("--answers", type=Path, metavar="FILE", help="write them as a key")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the scores")
    parser.add_argument("--overwrite", action="store_true", help="let those replace any file")


def run(args: argparse.Namespace) -> int:
    from ..corpora.formats import find_key, format_answers, read_labelled
    from ..corpora.senseval.keys import read_sensemap
    from ..evaluation.breakdown import format_table, run_test_set
    from ..pipeline.loading import component_of, load_pipeline

    inputs = [args.data, args.key or find_key(args.data), args.sensemap]
    for output in filter(None, (args.answers, args.json)):
        if output.resolve() in (path.resolve() for path in inputs if path):
            raise ConfigError(f"{output} is an input or the other output. Choose another file.")
        inputs.append(output)
    if args.json:
        check_file(args.json, args.overwrite, _holds_scores)

    nlp = load_pipeline(args.model, args.pipeline, **view_settings(args))
    texts = read_labelled(args.data, args.key, component_of(nlp).sense_model.analyser.bases)
    labelled = any(each.senses for text in texts for each in text.instances)
    if not labelled and (args.json or not args.answers):
        raise DataError.at(args.data, None, "has no senses. Give --key, or ask only for --answers.")
    sensemap = args.sensemap and read_sensemap(args.sensemap)
    _, answers, results = run_test_set(nlp, texts, args.raw, sensemap)

    if args.answers:
        key = format_answers(args.data, texts, {id: each.sense for id, each in answers.items()})
        # Other answers cannot be told from a gold key.
        check_file(args.answers, args.overwrite, lambda x: x.read_text("utf8", "replace") == key)
        with whole(args.answers) as draft:
            draft.write_text(key, encoding="utf8")
    if args.json:
        with whole(args.json) as draft:
            draft.write_text(json.dumps(results, indent=2) + "\n")
    if results and not results["correct"]:
        print("No answer is right. Do the data's labels belong to --model?", file=sys.stderr)
    if results:
        print(format_table(results))
    return 0


def _holds_scores(path: Path) -> bool:
    return all(b'\n  "%s": ' % name in path.read_bytes() for name in (b"f", b"correct", b"parts"))
