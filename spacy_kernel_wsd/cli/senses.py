"""`kernel-wsd senses`: list a word's senses."""

import argparse
import sys

from ..errors import DataError
from .options import add_model_option, add_sense_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "word", metavar="WORD", help="a word, inflected or not, a sense key, or a synset id"
    )
    parser.add_argument("--pos", help="only this part of speech: NOUN, VERB, ADJ or ADV")
    add_model_option(parser)
    add_sense_options(parser)


def run(args: argparse.Namespace) -> int:
    from ..compiled import interpreted
    from ..inventory.pos import parse_pos
    from ..model.catalogue import AUTO, only_a_base
    from ..model.opening import open_model
    from ..pipeline.stored import meaning

    pos = parse_pos(args.pos or "")
    model = open_model("en" if args.model == AUTO else args.model)
    if not model.has_senses:
        raise only_a_base()
    for layer in model.layers:
        with interpreted():
            inventory, words = layer.inventory, layer.words(args.word, inflected=True)
        rows = [row for word in words for row in inventory.sense_rows(word)]
        shown = [row for row in rows if args.inventory == "modern" or not inventory.added[row]]
        if len(shown) < len(rows):
            print(f"--inventory modern has {len(rows) - len(shown)} more.", file=sys.stderr)
        senses = list(map(inventory.sense, shown))
        senses = [sense for sense in senses if not (pos and sense.pos) or sense.pos == pos]
        if not senses and inventory.synset_row(args.word) >= 0:
            is_key = args.word in inventory
            senses = [inventory[args.word]] if is_key else inventory.synset(args.word)
        if senses:
            groups: dict = {}
            for each in senses:
                groups.setdefault(each.group if args.grain == "coarse" else each, []).append(each)
            lines = [
                ("  " * (each != head) + each.key, each)
                for head, group in groups.items()
                for each in dict.fromkeys([head, *group])
            ]
            width = max(len(key) for key, _ in lines)
            for key, each in lines:
                print(f"{key:{width}}  {each.pos or '':4}  {meaning(each)}".rstrip())
            return 0
    raise DataError(
        f"The model has no senses for {args.word!r}. Check the spelling, --pos and --model."
    )
