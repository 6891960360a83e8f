"""`kernel-wsd tag`: tag texts or a corpus with senses."""

import argparse
import sys
from pathlib import Path

from ..errors import ConfigError
from .options import add_layout_options, add_view_options, positive

SOME_RECORDS_SKIPPED = 3
_SUFFIXES = {
    "table": (".txt",),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "csv": (".csv",),
    "conllu": (".conllu", ".conll"),
    "spacy": (".spacy",),
    "html": (".html", ".htm"),
}
# Under these names, no program could open what we write.
_ONLY_READ = ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".bz2", ".xz", ".zip"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Exits with {SOME_RECORDS_SKIPPED} if it tagged all but some bad records."
    reading = parser.add_argument_group("input")
    reading.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="text, JSON, CSV, TSV, Excel, Parquet or DocBin files, compressed or not; "
        "folders of them; or - for standard input (the default)",
    )
    reading.add_argument("--text", action="append", help="tag this text; may be repeated")
    reading.add_argument(
        "--input-format",
        choices=["text", "jsonl", "csv", "tsv", "parquet", "spacy"],
        help="default: by each file's suffix",
    )
    add_layout_options(reading, "file")
    reading.add_argument("--id-field", default="id", metavar="NAME", help="default: id")

    add_view_options(parser)
    tagging = parser.add_argument_group("what to tag")
    tagging.add_argument(
        "--min-score", type=_probability, default=0.0, metavar="P", help="omit less probable senses"
    )
    tagging.add_argument("--pos", type=_names, action="extend", help="only these, as in NOUN,VERB")
    tagging.add_argument(
        "--lemmas", type=_names, action="extend", help="only these words, as in bank,plant"
    )
    tagging.add_argument(
        "--n-best", type=positive, metavar="N", help="keep N ranked senses (jsonl, spacy, html)"
    )

    writing = parser.add_argument_group("output")
    writing.add_argument(
        "--format", choices=_SUFFIXES, help="default: by the suffix of --output, or table"
    )
    writing.add_argument(
        "--output", type=Path, metavar="PATH", help="a file, compressed if it ends in .gz"
    )
    writing.add_argument(
        "--overwrite", action="store_true", help="replace a file that tag did not write"
    )
    parser.add_argument("--processes", type=positive, metavar="N", help="use N cores")
    parser.add_argument(
        "--ray", metavar="local|ADDRESS", help="run on Ray; --output is a new folder of JSONL"
    )


def run(args: argparse.Namespace) -> int:
    if args.text and args.files:
        raise ConfigError("give either files or --text, not both.")
    if not args.text and not args.files and sys.stdin.isatty():
        raise ConfigError("nothing to tag. Give files or --text, or pipe text in.")
    if args.output == Path("-"):
        args.output = None
    args.format = _format(args)
    from .tagging.command import tag

    return SOME_RECORDS_SKIPPED if tag(args) else 0


def _format(args: argparse.Namespace) -> str:
    if args.ray:
        if args.format not in (None, "jsonl") or not args.output or not args.files:
            raise ConfigError("--ray reads files and writes JSONL to the folder in --output.")
        return "jsonl"
    if args.format == "spacy" and not args.output and sys.stdout.isatty():
        raise ConfigError("a DocBin is not for a terminal. Add --output FILE.spacy.")
    if not args.output:
        return args.format or "table"
    suffix = Path(args.output.name.lower().removesuffix(".gz")).suffix or ".txt"
    if suffix in _ONLY_READ:
        raise ConfigError(f"cannot write {suffix}. End --output in .csv or .jsonl, for example.")
    if args.format:
        return args.format
    for name, suffixes in _SUFFIXES.items():
        if suffix in suffixes:
            return name
    raise ConfigError(f"no format ends in {suffix}. Add --format with {', '.join(_SUFFIXES)}.")


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{value!r} is not a number from 0 to 1")


def _names(value: str) -> list[str]:
    return [name.strip() for name in value.split(",") if name.strip()]
