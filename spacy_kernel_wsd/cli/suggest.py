"""`kernel-wsd suggest`: pick the occurrences most worth labelling next."""

import argparse
import sys
from pathlib import Path

from ..errors import ConfigError, DataError
from ..outputs import whole
from .options import add_layout_options, add_model_options, positive

MAX_COUNT = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", type=Path, help="a file or folder, as for tag")
    parser.add_argument("--word", required=True, help="a word or multiword")
    add_model_options(parser)
    parser.add_argument("--count", type=positive, default=20, metavar="N", help="default: 20")
    parser.add_argument(
        "--exclude",
        type=Path,
        nargs="+",
        default=[],
        metavar="EXAMPLES",
        help="leave out the occurrences in these files",
    )
    add_layout_options(parser, "line")
    parser.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="a .csv, .tsv, .xlsx or .jsonl (default: print CSV)",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE")


def run(args: argparse.Namespace) -> int:
    from ..corpora.formats import read_labelled
    from ..files.rows import refuse_record
    from ..files.streams import Layout, read_documents
    from ..files.tables import WRITTEN_SUFFIXES, encode_table
    from ..pipeline.loading import component_of, load_pipeline
    from ..training.own.suggesting import suggest

    if not args.word.strip() or args.count > MAX_COUNT:
        raise ConfigError(f"give a --word, and a --count of at most {MAX_COUNT:,}.")
    if args.output and args.output.is_dir():
        raise ConfigError(f"{args.output} is a folder. Name a file.")
    if args.output and args.output.suffix.lower() not in WRITTEN_SUFFIXES:
        raise ConfigError(f"cannot write {args.output}. End it in{' '.join(WRITTEN_SUFFIXES)}.")
    if args.output and args.output.is_file() and not args.overwrite:
        raise ConfigError(f"{args.output} may hold labels. Name a new file, or add --overwrite.")
    nlp = load_pipeline(args.model, args.pipeline)
    bases = component_of(nlp).sense_model.analyser.bases
    texts = (text for file in args.exclude for text in read_labelled(file, bases=bases))
    labelled = {(text.text, each.parts[0][0]) for text in texts for each in text.instances}
    layout = Layout(split=args.split, text_field=args.text_field)
    documents = read_documents([args.corpus], refuse_record, layout, nlp.vocab)
    rows = [each._asdict() for each in suggest(nlp, documents, args.word, args.count, labelled)]
    if not rows:
        raise DataError.at(args.corpus, None, f"has no new {args.word!r}. Check the spelling.")
    if args.output is None:
        sys.stdout.buffer.write(encode_table(rows, ""))
        return 0
    with whole(args.output) as draft:
        draft.write_bytes(encode_table(rows, args.output.suffix.lower() or ".csv"))
    print(f"Wrote {len(rows)} rows to {args.output}. Fill in `sense`.", file=sys.stderr)
    return 0
