"""A batch of documents as flat arrays, without their white space."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy.strings import StringStore

LAYERS = ("forms", "lemmas", "tags", "shapes", "cases", "entities")
FORMS, LEMMAS, TAGS, SHAPES, CASES, ENTITIES = range(len(LAYERS))
TITLED, SHOUTED, LOWERED, OPENS, UNSTOPPED = 4, 8, 12, 16, 32
"""A token's case is its written shape (3 for any but letters), plus one of the three styles where
capitals say nothing, plus whether it opens its sentence and whether that lacks a stop."""


@dataclass(frozen=True, eq=False)
class Tokens:
    """Every array has a row for each token, apart from the `starts`, which end with the total."""

    language: Any
    """The `language.Language` that they were read in."""
    records: np.ndarray
    """See `spellings.RECORD`."""
    forms: np.ndarray
    """Hashes of the normalised spellings."""
    lemmas: np.ndarray
    """The same for lemmas; the form where there is none."""
    shapes: np.ndarray
    """As they would be in a plain sentence."""
    cases: np.ndarray
    entities: np.ndarray
    """spaCy's ids of the entity types; 1 outside any, and 0 where none were looked for."""
    tags: np.ndarray
    """spaCy's string ids; 0 where there is no tagger."""
    codes: np.ndarray
    """The tags as the language numbers them; -1 for one that it does not know."""
    classes: np.ndarray
    """The open class of each tag, or ANY."""
    deps: np.ndarray
    """spaCy's string ids; 0 where there is no parse."""
    heads: np.ndarray
    offsets: np.ndarray
    """Where each token begins in its document's text."""
    sentences: np.ndarray
    sentence_starts: np.ndarray
    line_starts: np.ndarray
    """Where a sentence or a line of one begins."""
    docs: np.ndarray
    doc_starts: np.ndarray
    orths: np.ndarray
    strings: Sequence[StringStore]
    """Each document's table of `orths`."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """For what a resource derives from the whole batch, so that it does so once."""

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def roles(self) -> np.ndarray:
        return self.language.roles[self.codes]

    @cached_property
    def ends(self) -> np.ndarray:
        return self.offsets + self.records["length"]

    @cached_property
    def shapes_present(self) -> frozenset[int]:
        return frozenset(np.bincount(self.shapes).nonzero()[0].tolist())

    @cached_property
    def symbols(self) -> np.ndarray:
        """A column for each of `LAYERS`, and a last row of zeros for position -1."""
        table = np.zeros((len(self) + 1, len(LAYERS)), np.uint64)
        for column, layer in enumerate(LAYERS):
            table[:-1, column] = getattr(self, layer)
        return table

    @cached_property
    def spellings(self) -> list[str]:
        pairs = zip(self.docs.tolist(), self.orths.tolist(), strict=True)
        return [self.strings[doc][orth] for doc, orth in pairs]

    @cached_property
    def spaces(self) -> np.ndarray:
        """Whether white space, or the end of its document, follows each token."""
        return np.append(self.offsets[1:] != self.ends[:-1], True)[: len(self)]


class Readings(NamedTuple):
    """Arrays with a row for each possible word; the positions are as in `Contexts`."""

    words: np.ndarray
    first: np.ndarray
    last: np.ndarray
    particle: np.ndarray
    routes: np.ndarray
    """Bits for what matched. One token: its form, its lemma, then its base in each class.
    Several: whether the first, an inner or the last one is inflected, then a hyphen."""

    def take(self, rows: np.ndarray) -> "Readings":
        return Readings(*[column[rows] for column in self])

    @property
    def is_multiword(self) -> np.ndarray:
        return (self.last > self.first) | (self.particle >= 0)
