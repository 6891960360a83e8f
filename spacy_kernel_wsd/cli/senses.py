"""`kernel-wsd senses`: list a word's senses."""

import argparse

from ..errors import DataError
from .options import add_model_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="a word, inflected or not, or a sense key")
    parser.add_argument("--pos", help="only this part of speech: NOUN, VERB, ADJ or ADV")
    add_model_option(parser)


def run(args: argparse.Namespace) -> int:
    from ..contexts.spellings import normalise
    from ..model.opening import open_model

    model = open_model(args.model)
    form = normalise(args.word.strip(), model.analyser.lang)
    for layer in model.layers:
        inventory = layer.inventory
        lemmas = [args.word] if inventory.words(args.word) else [form, *model.analyser.bases(form)]
        senses = [sense for lemma in lemmas for sense in inventory.senses(lemma, args.pos)]
        senses = [inventory[args.word]] if not senses and args.word in inventory else senses
        if senses:
            width = max(len(sense.key) for sense in senses)
            for sense in dict.fromkeys(senses):
                print(
                    f"{sense.key:{width}}  {sense.pos or '':4}  {sense.definition or ''}".rstrip()
                )
            return 0
    raise DataError(f"The model has no senses for {args.word!r}. Check the spelling and --pos.")
