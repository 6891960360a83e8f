"""A small English tagger and lemmatiser, for Docs that come without tags or lemmas."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Index, are_below, require
from ...contexts.features import FeatureTable, Sparse, compile_templates, conjoin, mix
from ...contexts.places import positions_at, window_places
from ...contexts.spellings import BLANK_LINE, LOWER, TITLE, UPPER
from ...contexts.tokens import LOWERED, SHOUTED, TITLED, UNSTOPPED, Tokens
from ...inventory.pos import ANY
from .tags import NAME_TAGS, PENN, PENN_CLASSES, penn_codes, penn_mask

_REACH = 3
_LAYERS = ("form", "suffix", "ending", "classes", "shape", "usual")
_, _TEMPLATES = compile_templates(
    """form0, suffix0, ending0 shape0, classes0 shape0, usual0 shape0, form-1, form1, form-2, form2,
    suffix-1, suffix1, shape-1 shape0 shape1, usual-1 usual0, usual0 usual1, usual-2 usual-1 usual0,
    usual0 usual1 usual2, usual-1 usual0 usual1, form0 usual-1, form0 usual1, form-1 usual0,
    usual0 form1, form-2 usual0, usual-3 usual0, classes-1 usual0, usual0 classes1,
    form-1 form0, form0 form1, usual-1 classes0 ending0""".split(","),
    [f"{layer}{offset}" for offset in range(-_REACH, _REACH + 1) for layer in _LAYERS],
)
_INFLECTED = penn_mask("NNS VBD VBG VBN VBZ JJR JJS")
_PLAIN_TAGS = penn_codes("NN VB JJ RB")
_NAME_CODE = penn_codes("NNP")[0]
_NAMES_IN_A_LIST = 0.4
_CHUNK = 2048
_MAY_BE_SHOUTED = np.outer(
    np.isin(np.arange(BLANK_LINE + 1), (TITLE, UPPER)),
    np.isin(np.arange(2 * UNSTOPPED) & LOWERED, (TITLED, SHOUTED)),
)
"""By shape and case."""


@dataclass(frozen=True, eq=False)
class Lookup:
    """A value for each of some hashes."""

    keys: np.ndarray
    values: np.ndarray

    def __post_init__(self) -> None:
        require(self.keys.ndim == 1 and self.keys.shape == self.values.shape, "a value a key")

    def get(self, keys: np.ndarray, defaults: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return defaults
        rows = self._rows.get(keys)
        return np.where(rows >= 0, self.values[rows], defaults)

    @cached_property
    def _rows(self) -> Index:
        return Index(self.keys)


@dataclass(frozen=True, eq=False)
class Tagger:
    usual_tags: Lookup
    """The commonest tag of each frequent form, which stands in for a neighbour's tag."""
    weights: FeatureTable
    odd_lemmas: Lookup
    """By form and tag, the lemmas that WordNet's morphology does not give."""

    def __post_init__(self) -> None:
        require(self.weights.vectors.width == len(PENN), "a weight for each tag")
        require(are_below(self.usual_tags.values, len(PENN)), "known tags")

    def complete(self, tokens: Tokens, has_lemma: np.ndarray) -> None:
        """Fill in missing tags and lemmas, and redo those that capitals have misled."""
        shouted = _shouted(tokens, self.usual_tags)
        if len(shouted):
            tokens.shapes[shouted], tokens.classes[shouted] = LOWER, ANY
            tokens.codes[shouted], has_lemma[shouted] = -1, False
        untagged = (tokens.codes < 0).nonzero()[0]
        if len(untagged):
            codes, given = self.tag(tokens, untagged), tokens.classes[untagged]
            # A pipeline that gives only coarse tags still has the last word on them.
            overruled = (given != ANY) & (given != PENN_CLASSES[codes])
            codes[overruled] = _PLAIN_TAGS[given[overruled]]
            tokens.codes[untagged], tokens.tags[untagged] = codes, PENN[codes]
            tokens.classes[untagged] = PENN_CLASSES[codes]
        unlemmatised = (~has_lemma).nonzero()[0]
        if len(unlemmatised):
            tokens.lemmas[unlemmatised] = self.lemmatise(tokens, unlemmatised)

    def tag(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        """The Penn codes of some tokens."""
        chunks = (positions[at : at + _CHUNK] for at in range(0, len(positions), _CHUNK))
        features = (tag_features(tokens, chunk, self.usual_tags) for chunk in chunks)
        return np.concatenate([self.weights.sum(chunk).argmax(axis=1) for chunk in features])

    def lemmatise(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        keys = mix(tokens.forms[positions], tokens.tags[positions])
        return self.odd_lemmas.get(keys, regular_lemmas(tokens, positions))


def regular_lemmas(tokens: Tokens, positions: np.ndarray) -> np.ndarray:
    penn = tokens.codes[positions]
    bases = tokens.records["bases"][positions, PENN_CLASSES[penn] % 3] * _INFLECTED[penn]
    return np.where(bases > 0, bases, tokens.forms[positions])


def tag_features(tokens: Tokens, positions: np.ndarray, usual_tags: Lookup) -> Sparse:
    around = positions_at(tokens, positions, positions, window_places(_REACH))
    # Positions rise, so one stretch of tokens holds all their neighbours.
    stretch = slice(max(positions[0] - _REACH, 0), positions[-1] + _REACH + 1)
    records, shapes = tokens.records[stretch], tokens.shapes[stretch].astype(np.int64) + 1
    guesses = len(PENN) + records["classes"] * np.int64(16) + shapes
    usual = usual_tags.get(records["form"], guesses) + 1
    # The last row stays 0, for places past the sentence's edge.
    table = np.zeros((len(records) + 1, len(_LAYERS)), np.uint64)
    for column, layer in enumerate((*(records[name] for name in _LAYERS[:4]), shapes, usual)):
        table[:-1, column] = layer
    return Sparse.of(conjoin(table, np.maximum(around - stretch.start, -1), _TEMPLATES))


def _shouted(tokens: Tokens, usual_tags: Lookup) -> np.ndarray:
    """Where common words have capitals only because their neighbours do, as in a headline."""
    positions = _MAY_BE_SHOUTED[tokens.shapes, tokens.cases].nonzero()[0]
    if len(positions):
        # Words that no dictionary has are names, as are those that usually are.
        guesses = np.where(tokens.records["classes"][positions] > 0, -1, _NAME_CODE)
        names = NAME_TAGS[usual_tags.get(tokens.forms[positions], guesses)]
        lines = tokens.line_starts.searchsorted(positions, "right")
        shares = np.bincount(lines, names)[lines] / np.bincount(lines)[lines]
        # With a full stop, a line that has many names is a sentence of them, and no headline.
        listed = (shares >= _NAMES_IN_A_LIST) & (
            tokens.cases[positions] & (LOWERED | UNSTOPPED) == TITLED
        )
        return positions[~(names | listed)]
    return positions
