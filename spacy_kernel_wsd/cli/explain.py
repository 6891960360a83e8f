"""`kernel-wsd explain`: why a word got its sense, or none."""

import argparse

from ..errors import DataError
from .options import add_view_options, view_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--word", required=True, help="the word to explain, or its lemma")
    add_view_options(parser)


def run(args: argparse.Namespace) -> int:
    from ..files.pieces import tokenise
    from ..pipeline.loading import component_of, load_pipeline

    nlp = load_pipeline(args.model, args.pipeline, **view_settings(args))
    doc = nlp(tokenise(nlp.tokenizer, args.text))
    language = component_of(nlp).sense_model.analyser.language

    def plain(text: str) -> str:
        return "".join(language.normalise(text).replace("_", " ").split())

    wanted, occurrences = plain(args.word), {}
    for token in doc:
        expression = token._.sense_tokens or [token]
        spellings = {token.text, token.text.removesuffix("."), token.lemma_}
        spellings |= {"".join(each.text for each in expression)}
        spellings |= {token._.sense_info.lemma} if token._.sense_info else set()
        if wanted and wanted in map(plain, spellings):
            occurrences[expression[0].i] = token
    if not occurrences:
        raise DataError(f"{args.word!r} is not a word of the text. Spell it as the text does.")
    print("\n\n".join(str(component_of(nlp).explain(token)) for token in occurrences.values()))
    return 0
