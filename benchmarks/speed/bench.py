"""The texts, and the cost of en_core_web_sm on them, which is the unit of most rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_kernel_wsd.corpora.formats import read_labelled

from .timing import seconds

REFERENCE = "en_core_web_sm"
Rows = Iterator[tuple[str, str, str]]
"""A measure's name, and its results on the small input and on the large one."""


class Sample(NamedTuple):
    """Docs as the reference pipeline tagged them, and its seconds for each token."""

    docs: list[Doc]
    cost: float

    @property
    def tokens(self) -> int:
        return sum(map(len, self.docs))

    def share(self, seconds: float, tokens: int = 0) -> str:
        return f"{seconds / (tokens or self.tokens) / self.cost:.1%}"


@dataclass
class Bench:
    assets: Path
    folder: Path
    scale: float
    pywsd: str | None
    dictionary: Path | None

    def sized(self, size: int) -> int:
        return max(round(size * self.scale), 1)

    @cached_property
    def texts(self) -> list[str]:
        """Articles of about 700 tokens, each of six excerpts of the British National Corpus."""
        texts = [
            each.text for each in read_labelled(self.assets / "senseval3-en-ls/EnglishLS.test")
        ]
        return [" ".join(texts[start : start + 6]) for start in range(0, len(texts), 6)]

    def some_texts(self, count: int) -> list[str]:
        """From all over the corpus, which is in order of subject."""
        count = self.sized(count)
        return list(islice(cycle(self.texts[:: max(len(self.texts) // count, 1)]), count))

    @cached_property
    def reference(self) -> Language:
        nlp = spacy.load(REFERENCE)
        nlp("A first call warms it up.")
        return nlp

    @cached_property
    def articles(self) -> Sample:
        return self._sample(self.reference.pipe(self.some_texts(80), batch_size=16))

    @cached_property
    def sentences(self) -> Sample:
        texts = [sentence.text for doc in self.articles.docs for sentence in doc.sents]
        return self._sample(map(self.reference, texts[: self.sized(400)]))

    def _sample(self, tagging: Iterator[Doc]) -> Sample:
        docs: list[Doc] = []
        spent = seconds(lambda: docs.extend(tagging))
        return Sample(docs, spent / sum(map(len, docs)))
