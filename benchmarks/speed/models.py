"""Every installed model, and one that is made from a big dictionary."""

from importlib import import_module
from itertools import cycle, islice

import spacy
from spacy.tokens import Doc

from spacy_kernel_wsd import registry
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.errors import ModelError
from spacy_kernel_wsd.model.catalogue import MULTILINGUAL
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.opening import open_model

from .bench import Bench, Rows
from .timing import fresh_pipeline, run_command, seconds, tagging

_TEXTS = {
    "ca": "senseval3-es-ca-dev/Catalan-dev.xml",
    **{lang: f"semeval2013-multi/semeval2013-{lang}.data.xml" for lang in ("de", "es", "fr", "it")},
}
_FEWEST_TOKENS = 2000
_SECONDS = 0.1
"""About how long the shorter of a model's inputs takes, so that a slow model gets fewer tokens."""


def installed(bench: Bench) -> Rows:
    for name in sorted(registry.models.get_all().keys() - {MULTILINGUAL}):
        try:
            yield from _rows(bench, f"`{name}`", open_model(name))
        except ModelError as error:
            yield f"`{name}`: {error}", "", ""


def dictionary(bench: Bench) -> Rows:
    file = (bench.dictionary or bench.assets / "oewn/english-wordnet-2024.xml.gz").resolve()
    run = run_command(bench.folder, "train", "--senses", file, "--lang", "en", "--output", "big")
    model = open_model(str(bench.folder / "big"))
    name = f"`train --senses {file.name}`, {len(model.inventory):,} senses"
    yield name, "", f"{run.seconds:.0f} s, {run.peak:,.0f} MB"
    yield from _rows(bench, "That model", model)


def _rows(bench: Bench, name: str, model: Model) -> Rows:
    sentences, articles, source = _docs(bench, model.analyser.lang)
    trial = _enough(articles, _FEWEST_TOKENS)
    tokens = bench.sized(
        max(_SECONDS * _size(trial) / tagging(model, trial, True, 2), _FEWEST_TOKENS)
    )
    sentences, articles = _enough(sentences, tokens / 2), _enough(articles, 3 * tokens)
    yield (
        f"{name} on {source}",
        bench.sentences.share(tagging(model, sentences, False, 1), _size(sentences)),
        bench.articles.share(tagging(model, articles, True, 1), _size(articles)),
    )
    # The same text ten times, so that only the length differs.
    wsd, short = fresh_pipeline(model).get_pipe("kernel_wsd"), _enough(articles, tokens)
    books = [Doc.from_docs(short * times, exclude=["tensor"]) for times in (1, 10)]
    # The first pass at each size pays the system for memory that the process has never had.
    once, tenfold = (min(_cost(wsd, book.copy()) for _ in range(2)) for book in books)
    lengths = f"{len(books[1]):,} tokens against {len(books[0]):,}"
    yield f"{name}, cost a token in one Doc of {lengths}", "", f"{tenfold / once:.2f}×"


def _cost(wsd, doc: Doc) -> float:
    return seconds(lambda: wsd(doc)) / len(doc)


def _docs(bench: Bench, lang: str) -> tuple[list[Doc], list[Doc], str]:
    """Sentences and articles in a language, and what they are."""
    if lang == "en":
        return bench.sentences.docs, bench.articles.docs, "tagged text"
    nlp, file = spacy.blank(lang), bench.assets / _TEXTS.get(lang, "none")
    nlp.add_pipe("sentencizer")
    if file.exists():
        docs, source = nlp.pipe(each.text for each in read_labelled(file)[:500]), "untagged text"
    else:
        examples = import_module(f"spacy.lang.{lang}.examples").sentences
        docs, source = nlp.pipe(islice(cycle(examples), 2000)), "spaCy's examples, repeated"
    texts = [sentence.text for doc in docs for sentence in doc.sents]
    articles = (" ".join(texts[start : start + 30]) for start in range(0, len(texts), 30))
    return list(map(nlp.make_doc, texts)), list(map(nlp.make_doc, articles)), source


def _enough(docs: list[Doc], tokens: float) -> list[Doc]:
    """The first that hold so many tokens, or all."""
    size = 0
    for count, doc in enumerate(docs, 1):
        if (size := size + len(doc)) >= tokens:
            return docs[:count]
    return docs


def _size(docs: list[Doc]) -> int:
    return sum(map(len, docs))
