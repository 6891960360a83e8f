"""The corpus reader for `spacy train`: any labelled file that `kernel-wsd train` reads."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..corpora.docs import to_docs
from ..corpora.formats import read_labelled
from ..errors import ConfigError
from ..pipeline.loading import load_upstream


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
            docs.extend(list(to_docs(read_labelled(path, key), upstream)))
        return (Example(nlp.make_doc(doc.text), doc) for doc in docs)

    return read
