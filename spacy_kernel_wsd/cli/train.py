"""`kernel-wsd train`: learn your own senses from examples or definitions."""

import argparse
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "examples",
        nargs="*",
        type=Path,
        metavar="EXAMPLES",
        help="CSV, TSV or JSONL files with text, sense, and word or start and end; "
        "Senseval or all-words XML; or DocBins",
    )
    parser.add_argument("--output", required=True, type=Path, metavar="DIR", help="a new folder")
    parser.add_argument("--overwrite", action="store_true", help="replace the model in DIR")
    parser.add_argument("--key", type=Path, help="the right senses, in place of those in EXAMPLES")
    parser.add_argument(
        "--senses",
        action="append",
        metavar="DICTIONARY",
        help="a table with word, sense and definition; WN-LMF, an OMW .tab file or wiktextract "
        "JSONL; or a lexicon of wn, such as oewn:2024. May be repeated",
    )
    parser.add_argument("--lang", help="a spaCy language code (default: the pipeline's, or en)")
    parser.add_argument("--pipeline", help="the spaCy pipeline for tokens, tags and lemmas")
    parser.add_argument(
        "--unlabeled", type=Path, metavar="PATH", help="a file or folder of text from your field"
    )
    parser.add_argument(
        "--base",
        metavar="M",
        help="en, en_contextual, es and so on, or a folder, to tag all the other words; or "
        "xx_contextual, an encoder for fifty languages",
    )
    parser.add_argument("--config", type=Path, metavar="CFG", help="other kernels and learners")


def run(args: argparse.Namespace) -> int:
    from ..training.entry import train

    names = "senses", "key", "lang", "pipeline", "unlabeled", "base", "config", "overwrite"
    options = {name: getattr(args, name) for name in names}
    print(train(args.examples or None, args.output, **options).report)
    print(f"Saved the pipeline to {args.output}.", file=sys.stderr)
    return 0
