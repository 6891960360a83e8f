"""Options that several commands share."""

import argparse


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="auto",
        help="en (the default), en_contextual, es, es_contextual and so on, or a trained folder",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add_model_option(parser)
    parser.add_argument(
        "--pipeline",
        help="the spaCy pipeline that supplies tokens, tags and lemmas "
        "(default: the one that the model was trained with, or blank:en)",
    )


def add_sense_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--grain",
        choices=["fine", "coarse"],
        default="fine",
        help="every sense (the default), or groups of senses that are one meaning",
    )
    parser.add_argument(
        "--inventory",
        choices=["wordnet", "modern"],
        default="wordnet",
        help="only WordNet 3.0's senses (the default), or the added ones too",
    )


def add_view_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    add_sense_options(parser)
    parser.add_argument(
        "--abstain",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="give no sense where none seems to fit (the default)",
    )


def view_settings(args: argparse.Namespace) -> dict[str, object]:
    return {"inventory": args.inventory, "grain": args.grain, "abstain": args.abstain}


def add_layout_options(parser: argparse._ActionsContainer, split: str) -> None:
    parser.add_argument(
        "--split",
        choices=["file", "paragraph", "line"],
        default=split,
        help=f"what a document is in plain text (default: a {split})",
    )
    parser.add_argument("--text-field", default="text", metavar="NAME", help="default: text")


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of 1 or more")
    return int(value)
