"""The corpus reader for `spacy train`: any labelled file that `kernel-wsd train` reads."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..contexts.labelled import Instance, LabelledText
from ..corpora.docs import to_docs
from ..corpora.examples import conflict
from ..corpora.formats import read_labelled
from ..errors import ConfigError
from ..files.pieces import tokenise
from ..files.reading import refuse
from ..pipeline.loading import load_upstream
from .sources import own_analyser

_SAMPLE, _MOST_CUT = 200, 0.25

log = logging.getLogger(__name__)


def make_corpus(
    path: Path | None, key: Path | None = None, pipeline: str | None = None
) -> Callable[[Language], Iterator[Example]]:
    """`pipeline` supplies the tags and lemmas, which `spacy train` does not give `initialize`."""
    docs: list = []

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ConfigError("The corpus has no path. Add --paths.train and --paths.dev.")
        # `spacy train` reads a corpus several times, and tagging it is slow.
        if not docs:
            upstream = load_upstream(pipeline or f"blank:{nlp.lang}")
            texts = read_labelled(path, key, own_analyser(nlp.lang or "xx", None).bases)
            docs.extend(list(to_docs(distinct(texts), upstream)))
        return (Example(tokenise(nlp.tokenizer, doc.text), doc) for doc in docs)

    return read


def distinct(texts: list[LabelledText]) -> list[LabelledText]:
    """Without repeated rows, which would flatter the report, and count twice towards privacy."""
    firsts: dict[tuple, Instance] = {}
    refuse(filter(None, (conflict(firsts, x.text, each) for x in texts for each in x.instances)))
    kept, blank = [], sum(not each.senses for text in texts for each in text.instances)
    for text in texts:
        fresh = [x for x in text.instances if not x.senses or firsts[text.text, x.parts] is x]
        if fresh or not text.instances:
            kept.append(replace(text, instances=tuple(fresh)))
    if blank and firsts:
        log.warning("Examples with no sense count only as unlabeled text: %d of them.", blank)
    return kept


def warn_of_cuts(texts: Sequence[LabelledText], docs: Sequence[Doc], nlp: Language) -> None:
    """Training cuts a target out of its token, but tagging cannot, so the report would flatter."""
    step = len(texts) // _SAMPLE + 1
    sample = zip(texts[::step], docs[::step], strict=True)
    cut = [text for text, doc in sample if len(doc) > len(tokenise(nlp.tokenizer, text.text))]
    if len(cut) > _MOST_CUT * (total := sum(len(text.instances) for text in texts[::step])):
        first = cut[0].instances[0]
        log.warning(
            "%s: the word is only part of a token, as in %d%% of the examples, and such uses will "
            "get no sense. Give a --lang or --pipeline that cuts this text into words, or list "
            "the whole tokens as `forms` in --senses.",
            first.place or first.id,
            100 * len(cut) // total,
        )
