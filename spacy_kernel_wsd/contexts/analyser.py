"""Docs to Tokens, filling in the tags and lemmas that a pipeline did not give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import spacy
from spacy import attrs
from spacy.strings import StringStore
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..arrays import require, starts_of
from ..compiled import compiled, inner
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
_ORTH, _LEMMA, _TAG, _POS, _DEP, _HEAD, _OPENS, _OFFSET, _ENTITY, _SEARCHED = range(len(_COLUMNS))
_COMMON_COUNT = 2


@dataclass(frozen=True, eq=False)
class Analyser(Part):
    """Reads Docs of one language. It never writes to them."""

    language: Language
    common: np.ndarray | None = None
    """The records of common spellings, as rows of bytes, so that tagging need not work them out."""

    def __post_init__(self) -> None:
        if self.common is not None:
            require(self.common.dtype == np.uint8, "records as bytes")
            require(self.common.shape[1:] == (RECORD.itemsize,), "whole records")

    @property
    def lang(self) -> str:
        return self.language.code

    def read(self, docs: Sequence[Doc]) -> Tokens:
        tables = [doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS)) for doc in docs]
        strings = [doc.vocab.strings for doc in docs]
        table, owners, records = self._joined(tables, strings)
        if np.count_nonzero(is_phrase := records["is_phrase"][:, _ORTH]):
            flags = np.split(is_phrase, starts_of([len(doc) for doc in docs])[1:-1])
            tables = list(map(self._cut_phrases, docs, tables, flags))
            table, owners, records = self._joined(tables, strings)
        if np.count_nonzero(records["ends_in_hyphen"][:, _ORTH]):
            self._rejoin(table, owners, records, strings)
        hashes, numbers, looks, *starts = _lay_out(table, owners, records, len(docs))
        orths, forms, lemmas, tags, pos, deps, entities = hashes
        kept, heads, offsets, sentences, owners = numbers
        shapes, cases, has_lemma = looks
        codes, classes = self.language.read_tags(tags, pos)
        tokens = Tokens(
            language=self.language,
            records=records.take(2 * kept),
            forms=forms,
            lemmas=lemmas,
            shapes=shapes,
            cases=cases,
            entities=entities,
            tags=tags,
            codes=codes,
            classes=classes,
            deps=deps,
            heads=heads,
            offsets=offsets,
            sentences=sentences,
            sentence_starts=starts[0],
            line_starts=starts[1],
            docs=owners,
            doc_starts=starts[2],
            orths=orths,
            strings=strings,
        )
        self.language.complete(tokens, has_lemma.view(bool))
        return tokens

    def knowing(self, docs: Sequence[Doc]) -> "Analyser":
        """With the records of the spellings and lemmas that recur in some Docs."""
        ids = np.concatenate([doc.to_array([attrs.ORTH, attrs.LEMMA]).ravel() for doc in docs])
        ids, places, counts = np.unique(ids, return_index=True, return_counts=True)
        owners = starts_of([2 * len(doc) for doc in docs]).searchsorted(places, "right") - 1
        strings = [doc.vocab.strings for doc in docs]
        # A token whose lemma is its spelling counts twice.
        kept = (counts > _COMMON_COUNT).nonzero()[0].tolist()
        # In alphabetical order, related records are neighbours, and compress well.
        kept.sort(key=lambda at: strings[owners[at]][int(ids[at])].lower())
        records = Spellings(self.language).look_up(ids[kept, None], owners[kept], strings)
        return replace(self, common=records.view(np.uint8))

    def read_texts(self, texts: Iterable[str]) -> Tokens:
        return self.read(list(self.tokenizer.pipe(texts)))

    def read_word(self, spelling: str) -> Tokens:
        """A word or a multiword. Making the tokenizer takes long, so plain ones go without."""
        text = spelling.strip().replace("_", " ")
        words = text.split()
        return self.read([Doc(Vocab(), words) if are_plain(words) else self.tokenizer(text)])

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

    def _rejoin(
        self, table: np.ndarray, docs: np.ndarray, records: np.ndarray, strings: list[StringStore]
    ) -> None:
        """Both halves of a word that is hyphenated at a line's end stand for the whole."""
        written = records[:, _ORTH]
        broken = (written["ends_in_hyphen"][:-2] > 0) & (written["shape"][1:-1] == NEW_LINE)
        for at in (broken & (docs[:-2] == docs[2:])).nonzero()[0].tolist():
            halves, store = [at, at + 2], strings[docs[at]]
            whole = "".join(store[orth] for orth in table[halves, _ORTH].tolist()).replace(
                "-", "", 1
            )
            if self.language.knows(whole.lower()) or self.bases(whole.lower()):
                id, lengths = np.array([[store.add(whole)]], np.uint64), written["length"][halves]
                written[halves] = self._spellings.look_up(id, docs[at:], strings)[0]
                written["length"][halves], table[halves, _LEMMA:_HEAD] = lengths, 0

    def _joined(self, tables: list[np.ndarray], strings: list[StringStore]) -> tuple:
        """One table; each row's document; and the records of its spelling and its lemma."""
        table = np.concatenate(tables or [np.empty((0, len(_COLUMNS)), np.uint64)])
        docs = np.arange(len(tables)).repeat([len(rows) for rows in tables])
        return table, docs, self._spellings.look_up(table[:, : _LEMMA + 1].copy(), docs, strings)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.language, self.common)


def are_plain(words: Sequence[str]) -> bool:
    return all(word.isalpha() and word.isascii() for word in words)


def head_start(text: str, language: Language) -> int:
    """Where a token's head word begins in its text: 0 unless it is a phrase."""
    words = phrase_words(text)
    return words[language.head_word([word[0] for word in words])].start() if words else 0


@compiled
def _lay_out(table: np.ndarray, docs: np.ndarray, records: np.ndarray, doc_count: int) -> tuple:
    """The columns of `Tokens`, without the white space; and where sentences, lines and documents
    begin."""
    shapes, forms = records["shape"][:, _ORTH], records["form"]
    places, size = np.empty(len(table), np.int64), 0
    for row in range(len(table)):
        places[row] = size if shapes[row] < SPACE else -1
        size += shapes[row] < SPACE
    hashes, numbers = np.empty((7, size), np.uint64), np.empty((5, size), np.int64)
    looks = np.empty((3, size), np.uint8)
    sentence_starts, line_starts = np.empty(size + 1, np.int64), np.empty(size + 1, np.int64)
    doc_starts = np.empty(doc_count + 1, np.int64)
    sentences = lines = doc = 0
    opens = breaks = True
    for row in range(len(table)):
        opens |= table[row, _OPENS] == 1 or _opens(shapes, docs, row)
        breaks |= opens or shapes[row] == NEW_LINE
        at = places[row]
        if at < 0:
            continue
        sentence_starts[sentences], line_starts[lines] = at, at
        sentences, lines = sentences + opens, lines + breaks
        while doc <= docs[row]:
            doc_starts[doc], doc = at, doc + 1
        has_lemma, head = table[row, _LEMMA] > 0, places[row + np.int64(table[row, _HEAD])]
        hashes[0, at], hashes[1, at] = table[row, _ORTH], forms[row, _ORTH]
        hashes[2, at] = forms[row, _LEMMA] if has_lemma else forms[row, _ORTH]
        hashes[3, at], hashes[4, at] = table[row, _TAG] or table[row, _POS], table[row, _POS]
        hashes[5, at] = table[row, _DEP]
        hashes[6, at] = table[row, _ENTITY] or np.uint64(table[row, _SEARCHED] > 0)
        numbers[0, at], numbers[1, at] = row, head if head >= 0 else at
        numbers[2, at], numbers[3, at], numbers[4, at] = (
            table[row, _OFFSET],
            sentences - 1,
            docs[row],
        )
        looks[0, at], looks[1, at] = shapes[row], min(shapes[row], NUMBER) + OPENS * opens
        looks[2, at] = has_lemma
        opens = breaks = False
    sentence_starts[sentences] = line_starts[lines] = doc_starts[doc:] = size
    return (
        hashes,
        numbers,
        looks,
        sentence_starts[: sentences + 1],
        line_starts[: lines + 1],
        doc_starts,
    )


@inner
def _opens(shapes: np.ndarray, docs: np.ndarray, row: int) -> bool:
    """Whether a token is the first, or follows a full stop (with its quote) or a blank line."""
    if row == 0 or docs[row - 1] != docs[row] or shapes[row - 1] == BLANK_LINE:
        return True
    if shapes[row - 1] == STOP:
        return shapes[row] != STOP and shapes[row] != CLOSER
    is_closed = row > 1 and shapes[row - 2] == STOP and shapes[row - 1] == CLOSER
    return is_closed and docs[row - 2] == docs[row] and shapes[row] != STOP
