"""What every reader here returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from spacy_kernel_wsd.contexts.labelled import Instance, LabelledText

NAME = "name"
"""In place of a sense key: a proper name that no listed sense is."""
NONE = "none"
"""In place of a sense key: a common word in a meaning that nothing lists."""


@dataclass(frozen=True)
class Sentence:
    doc: str
    number: int
    """Its place in the document. Readers give sentences in order, those with no target too."""
    text: str
    targets: tuple[Instance, ...]
    """Any of a target's `senses` is right."""


def documents(sentences: Iterable[Sentence], separator: str = " ") -> Iterator[LabelledText]:
    """Each document's sentences as one text, which `to_docs` takes."""
    for doc, run in groupby(sentences, lambda sentence: sentence.doc):
        text, targets = "", []
        for sentence in run:
            text += separator if text else ""
            targets += [shifted(target, len(text)) for target in sentence.targets]
            text += sentence.text
        yield LabelledText(doc, text, tuple(targets))


def shifted(target: Instance, by: int) -> Instance:
    return replace(target, parts=tuple((start + by, end + by) for start, end in target.parts))


def runs(text: str, spans: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """A multiword's parts, from its words: those with no word between them are one part."""
    parts: list[tuple[int, int]] = []
    for start, end in spans:
        if parts and not text[parts[-1][1] : start].strip(" -"):
            start = parts.pop()[0]
        parts.append((start, end))
    return tuple(parts)
