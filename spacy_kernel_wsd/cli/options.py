"""Options that several commands share."""

import argparse


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", default="en", help="en (the default), en_contextual, or a trained folder"
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add_model_option(parser)
    parser.add_argument(
        "--pipeline",
        help="the spaCy pipeline that supplies tokens, tags and lemmas "
        "(default: the one that the model was trained with, or blank:en)",
    )


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of 1 or more")
    return int(value)
