"""Docs to Tokens, filling in the tags and lemmas that a pipeline did not give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import spacy
from spacy import attrs
from spacy.tokens import Doc

from ..arrays import changes, starts_of
from ..parts import Part
from .language import Language
from .spellings import (
    BLANK_LINE,
    CLOSER,
    NEW_LINE,
    NUMBER,
    RECORD,
    SPACE,
    STOP,
    Spellings,
    phrase_words,
)
from .tokens import OPENS, Tokens

_COLUMNS = [attrs.ORTH, attrs.LEMMA, attrs.TAG, attrs.POS, attrs.DEP]
_COLUMNS += [attrs.HEAD, attrs.SENT_START, attrs.IDX, attrs.ENT_TYPE, attrs.ENT_IOB]
_ORTH, _LEMMA, _TAG, _POS, _DEP, _HEAD, _OPENS, _OFFSET = range(8)


@dataclass(frozen=True, eq=False)
class Analyser(Part):
    """Reads Docs of one language. It never writes to them."""

    language: Language

    @property
    def lang(self) -> str:
        return self.language.code

    def read(self, docs: Sequence[Doc]) -> Tokens:
        tables = [doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS)) for doc in docs]
        records = self._records(docs, tables, _ORTH)
        if records["is_phrase"].any():
            flags = np.split(records["is_phrase"], starts_of([len(doc) for doc in docs])[1:-1])
            tables = list(map(self._cut_phrases, docs, tables, flags))
            records = self._records(docs, tables, _ORTH)
        records = self._rejoined(records, docs, tables)
        table = np.concatenate([np.empty((0, len(_COLUMNS)), np.uint64), *tables])
        lemmas = self._records(docs, tables, _LEMMA)["form"]
        owners = np.arange(len(docs)).repeat([len(rows) for rows in tables])
        is_kept = records["shape"] < SPACE
        kept = is_kept.nonzero()[0]
        new_positions = is_kept.cumsum() - 1
        opens = _sentence_openers(records["shape"], owners, table[:, _OPENS] == 1)
        sentences = _renumber(opens.cumsum()[kept])
        breaks, starts = records["shape"] == NEW_LINE, starts_of(np.bincount(sentences))
        lines = (
            changes((opens | breaks).cumsum()[kept]).nonzero()[0] if breaks.any() else starts[:-1]
        )
        cases = np.minimum(records["shape"][kept], NUMBER).astype(np.uint8)
        cases[starts[:-1]] += OPENS

        columns: list[np.ndarray] = list(table[kept].T.copy())
        orths, lemma_ids, tags, pos, deps, heads, _, offsets, entities, searched = columns
        records, owners = records[kept], owners[kept]
        forms, (codes, classes) = records["form"].copy(), self.language.read_tags(tags, pos)
        heads = kept + heads.view(np.int64)
        tokens = Tokens(
            language=self.language,
            records=records,
            forms=forms,
            lemmas=np.where(lemma_ids > 0, lemmas[kept], forms),
            shapes=records["shape"].astype(np.uint8),
            cases=cases,
            entities=np.maximum(entities, searched > 0),
            tags=np.where(tags > 0, tags, pos),
            codes=codes,
            classes=classes,
            deps=deps,
            heads=new_positions[np.where(is_kept[heads], heads, kept)],
            offsets=offsets.view(np.int64),
            sentences=sentences,
            sentence_starts=starts,
            line_starts=np.concatenate([lines, starts[-1:]]),
            docs=owners,
            doc_starts=starts_of(np.bincount(owners, minlength=len(docs))),
            orths=orths,
            strings=[doc.vocab.strings for doc in docs],
        )
        self.language.complete(tokens, has_lemma=lemma_ids > 0)
        return tokens

    def read_texts(self, texts: Iterable[str]) -> Tokens:
        return self.read(list(self.tokenizer.pipe(texts)))

    @cached_property
    def tokenizer(self) -> "spacy.tokenizer.Tokenizer":
        return spacy.blank(self.lang).tokenizer

    def bases(self, form: str) -> list[str]:
        """The words that a lower-case form may inflect."""
        return self.language.bases(form)

    def _cut_phrases(self, doc: Doc, table: np.ndarray, is_phrase: np.ndarray) -> np.ndarray:
        """A row for each word of a merged token. The head word takes the token's annotation."""
        texts = {at: doc[at].text for at in is_phrase.nonzero()[0].tolist()}
        pieces = {at: self.tokenizer(text.replace("_", " ")) for at, text in texts.items()}
        sizes = np.ones(len(table), np.int64)
        sizes[list(pieces)] = [len(each) for each in pieces.values()]
        starts, cut = starts_of(sizes), table.repeat(sizes, axis=0)
        leaders = starts[:-1].copy()
        for at, words in pieces.items():
            rows, head = cut[starts[at] : starts[at + 1]], head_start(texts[at], self.language)
            offsets = words.to_array("IDX")
            rows[:, _ORTH] = [doc.vocab.strings.add(word.text) for word in words]
            rows[:, _OFFSET] += offsets
            rows[:, _LEMMA] = rows[1:, _OPENS] = rows[offsets != head, _TAG:_HEAD] = 0
            leaders[at] += offsets.searchsorted(head, "right") - 1
        heads = leaders.repeat(sizes)
        heads[leaders] = leaders[np.arange(len(table)) + table[:, _HEAD].view(np.int64)]
        cut[:, _HEAD] = (heads - np.arange(len(cut))).view(np.uint64)
        return cut

    def _rejoined(
        self, records: np.ndarray, docs: Sequence[Doc], tables: list[np.ndarray]
    ) -> np.ndarray:
        """Both halves of a word that is hyphenated at a line's end stand for the whole."""
        breaks = (records["shape"] == NEW_LINE).nonzero()[0]
        if not len(breaks):
            return records
        breaks = breaks[records["ends_in_hyphen"][breaks - 1] > 0]
        records, starts = records.copy(), starts_of([*map(len, tables)])
        for at, doc in zip(breaks, starts.searchsorted(breaks, "right") - 1, strict=True):
            strings, rows = docs[doc].vocab.strings, tables[doc][max(at - starts[doc] - 1, 0) :][:3]
            halves = [strings[int(orth)] for orth in rows[::2, _ORTH]] if at > starts[doc] else []
            whole = "".join(halves).replace("-", "", 1)
            if len(halves) == 2 and (
                self.language.knows(whole.lower()) or self.bases(whole.lower())
            ):
                record = np.frombuffer(
                    self._spellings.look_up([strings.add(whole)], strings), RECORD
                )
                lengths = records["length"][[at - 1, at + 1]]
                records[[at - 1, at + 1]], rows[::2, _LEMMA:_HEAD] = record, 0
                records["length"][[at - 1, at + 1]] = lengths
        return records

    def _records(self, docs: Sequence[Doc], tables: list[np.ndarray], column: int) -> np.ndarray:
        packed = (
            self._spellings.look_up(table[:, column].tolist(), doc.vocab.strings)
            for doc, table in zip(docs, tables, strict=True)
        )
        return np.frombuffer(b"".join(packed), RECORD)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.language)


def head_start(text: str, language: Language) -> int:
    """Where a token's head word begins in its text: 0 unless it is a phrase."""
    words = phrase_words(text)
    return words[language.head_word([word[0] for word in words])].start() if words else 0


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
