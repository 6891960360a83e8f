"""Docs to Tokens, filling in the tags and lemmas that a pipeline did not give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import spacy
from spacy import attrs
from spacy.tokens import Doc

from ..arrays import find, starts_of
from ..inventory.pos import ANY
from ..languages.english.morphology import Morphology
from ..languages.english.tagger import Tagger
from ..languages.english.tags import NAME_TAGS, PENN, PENN_CLASSES, UNIVERSAL_CLASSES, penn_codes
from .spellings import BLANK_LINE, CLOSER, LOWER, RECORD, SPACE, STOP, TITLE, UPPER, Spellings
from .tokens import Tokens

_COLUMNS = [attrs.ORTH, attrs.LEMMA, attrs.TAG, attrs.POS, attrs.DEP]
_COLUMNS += [attrs.HEAD, attrs.SENT_START, attrs.IDX]
_PLAIN_TAGS = penn_codes("NN VB JJ RB")
_HEADLINE_CAPITALS = 3
_NAME_CODE = penn_codes("NNP")[0]


@dataclass(frozen=True, eq=False)
class Analyser:
    """Reads Docs of one language. It never writes to them."""

    lang: str
    morphology: Morphology | None = None
    tagger: Tagger | None = None
    stem: int = 0
    """Where nothing gives a lemma, so many first letters stand in for it; 0 for all."""

    def read(self, docs: Sequence[Doc]) -> Tokens:
        tables = [doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS)) for doc in docs]
        table = np.concatenate([np.empty((0, len(_COLUMNS)), np.uint64), *tables])
        records = self._records(docs, tables, 0)
        lemmas = self._records(docs, tables, 1)["form"]
        owners = np.arange(len(docs)).repeat([len(rows) for rows in tables])
        is_kept = records["shape"] < SPACE
        kept = is_kept.nonzero()[0]
        new_positions = is_kept.cumsum() - 1
        opens = _sentence_openers(records["shape"], owners, table[:, 6] == 1)
        sentences = _renumber(opens.cumsum()[kept])

        columns: list[np.ndarray] = list(table[kept].T.copy())
        orths, lemma_ids, tags, pos, deps, heads, _, offsets = columns
        records, owners = records[kept], owners[kept]
        forms, penn = records["form"].copy(), find(PENN, tags)
        heads = kept + heads.view(np.int64)
        stems = records["bases"][:, 0] if self.stem else forms
        tokens = Tokens(
            records=records,
            forms=forms,
            lemmas=np.where(lemma_ids > 0, lemmas[kept], stems),
            shapes=records["shape"].astype(np.uint8),
            tags=np.where(tags > 0, tags, pos),
            penn=penn,
            classes=np.where(penn >= 0, PENN_CLASSES[penn], UNIVERSAL_CLASSES[pos]),
            deps=deps,
            heads=new_positions[np.where(is_kept[heads], heads, kept)],
            offsets=offsets.view(np.int64),
            sentences=sentences,
            sentence_starts=starts_of(np.bincount(sentences)),
            docs=owners,
            doc_starts=starts_of(np.bincount(owners, minlength=len(docs))),
            orths=orths,
            strings=[doc.vocab.strings for doc in docs],
        )
        if self.tagger and len(tokens):
            _complete(tokens, self.tagger, has_lemma=lemma_ids > 0)
        return tokens

    def read_texts(self, texts: Iterable[str]) -> Tokens:
        return self.read(list(self.tokenizer.pipe(texts)))

    @cached_property
    def tokenizer(self) -> "spacy.tokenizer.Tokenizer":
        return spacy.blank(self.lang).tokenizer

    def bases(self, form: str) -> list[str]:
        """The words that a lower-case form may inflect."""
        return list(filter(None, self.morphology.bases(form))) if self.morphology else []

    def _records(self, docs: Sequence[Doc], tables: list[np.ndarray], column: int) -> np.ndarray:
        packed = (
            self._spellings.look_up(table[:, column].tolist(), doc.vocab.strings)
            for doc, table in zip(docs, tables, strict=True)
        )
        return np.frombuffer(b"".join(packed), RECORD)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.lang, self.morphology, self.stem)


def _sentence_openers(shapes: np.ndarray, docs: np.ndarray, given: np.ndarray) -> np.ndarray:
    """The pipeline's breaks, and those after a full stop (with its quote) or a blank line."""
    ends = shapes == STOP
    ends[1:] |= ends[:-1] & (shapes[1:] == CLOSER)
    opens = given.copy()
    opens[1:] |= ends[:-1] & ~ends[1:] | (shapes[:-1] == BLANK_LINE) | (docs[1:] != docs[:-1])
    return opens


def _renumber(rising: np.ndarray) -> np.ndarray:
    numbers = np.zeros(len(rising), np.int64)
    (rising[1:] != rising[:-1]).cumsum(out=numbers[1:])
    return numbers


def _complete(tokens: Tokens, tagger: Tagger, has_lemma: np.ndarray) -> None:
    """Fill in missing tags and lemmas, and redo those that capitals have misled."""
    shouted = _shouted(tokens, tagger)
    tokens.shapes[shouted] = LOWER
    tokens.classes[shouted] = ANY
    untagged = (shouted | (tokens.penn < 0)).nonzero()[0]
    if len(untagged):
        penn, given = tagger.tag(tokens, untagged), tokens.classes[untagged]
        # A pipeline that gives only coarse tags still has the last word on them.
        overruled = (given != ANY) & (given != PENN_CLASSES[penn])
        penn[overruled] = _PLAIN_TAGS[given[overruled]]
        tokens.penn[untagged], tokens.tags[untagged] = penn, PENN[penn]
        tokens.classes[untagged] = PENN_CLASSES[penn]
    unlemmatised = (shouted | ~has_lemma).nonzero()[0]
    if len(unlemmatised):
        tokens.lemmas[unlemmatised] = tagger.lemmatise(tokens, unlemmatised)


def _shouted(tokens: Tokens, tagger: Tagger) -> np.ndarray:
    """Common words that are capitalised only because their neighbours are, as in a headline."""
    counts = np.bincount(tokens.shapes, minlength=UPPER + 1)
    if counts[UPPER] < 2 and counts[UPPER] + counts[TITLE] < _HEADLINE_CAPITALS:
        return np.zeros(len(tokens), bool)
    upper = tokens.shapes == UPPER
    adjacent = upper[1:] & upper[:-1] & (tokens.sentences[1:] == tokens.sentences[:-1])
    shouted = np.zeros(len(tokens), bool)
    shouted[1:] = adjacent
    shouted[:-1] |= adjacent

    capital, starts = upper | (tokens.shapes == TITLE), tokens.sentence_starts
    plain = (tokens.shapes == LOWER) & (tokens.records["length"] > 3)
    headlines = (np.add.reduceat(capital, starts[:-1]) >= _HEADLINE_CAPITALS) & ~np.add.reduceat(
        plain | (tokens.shapes == STOP), starts[:-1], dtype=bool
    )
    shouted |= capital & headlines[tokens.sentences]

    positions = shouted.nonzero()[0]
    if len(positions):
        # Words that no dictionary has are names, as are those that usually are.
        guesses = np.where(tokens.records["classes"][positions] > 0, -1, _NAME_CODE)
        names = NAME_TAGS[tagger.usual_tags.get(tokens.forms[positions], guesses)]
        shouted[positions[names]] = False
    return shouted
