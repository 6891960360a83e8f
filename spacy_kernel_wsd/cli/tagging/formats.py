"""The output formats.

A worker turns each tagged piece of a document into a fragment. The process that writes then
strings the fragments together, so a long document is shared among workers and never held whole.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from json.encoder import encode_basestring_ascii as json_string
from types import SimpleNamespace
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...files.cells import protect
from ...files.streams import Document
from ...files.tag_output import DOC_BIN_VERSION
from ...inventory.sense import Sense
from ...pipeline import display
from ...pipeline.reading import Remembered, columns, further_fields, sense_fields
from .batches import Piece
from .conllu import one_line, sentences

Tagged = Iterable[tuple[Document, Iterator[Any]]]
"""Documents in order, each with its pieces' fragments."""

# Control characters, and those that reorder text, which a terminal would obey.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Escaping all but ASCII keeps a line one line for every reader, and harmless on a terminal.
_json = json.JSONEncoder(check_circular=False).encode
_WORDS_REMEMBERED = 1 << 15
_ROW = "%7d  %-18s %s %5.2f  %s\n"


class Format:
    """By default, fragments are text and follow each other."""

    start = end = ""

    def fragment(self, doc: Doc, piece: Piece) -> Any:
        raise NotImplementedError

    def document(self, document: Document, fragments: Iterator[Any]) -> Iterator[str]:
        return fragments

    def encode(self, tagged: Tagged) -> Iterator[bytes]:
        yield self.start.encode()
        for document, fragments in tagged:
            yield from map(str.encode, self.document(document, fragments))
        yield self.end.encode()


class Table(Format):
    start = f"{'start':>7}  {'text':<18} {'sense':<28} score  definition\n"

    def __init__(self) -> None:
        self._senses = Remembered(self._cells)

    @staticmethod
    def _cells(info: Sense) -> tuple[str, str]:
        return printable(f"{info.key:28}"), printable(info.definition or "")

    def fragment(self, doc: Doc, piece: Piece) -> str:
        text, offset, found, rows = piece.text, piece.offset, columns(doc), []
        for start, end, split, _, score, _, (key, definition) in zip(
            *found, self._senses.of(found), strict=True
        ):
            if split or not (words := text[start:end]).isalpha():
                parts = split or [(start, end)]
                words = printable(one_line(" ... ".join([text[a:b] for a, b in parts])).ljust(18))
            rows.append(_ROW % (start + offset, words, key, score, definition))
        return "".join(rows)

    def document(self, document: Document, fragments: Iterator[str]) -> Iterator[str]:
        yield f"# {printable(str(document.id))}\n"
        yield from fragments


class Jsonl(Format):
    """The records of `doc._.senses`."""

    def __init__(self) -> None:
        self._senses = Remembered(lambda info: _json(sense_fields(info))[1:-1])

    def fragment(self, doc: Doc, piece: Piece) -> str:
        text, offset, found, rows = piece.text, piece.offset, columns(doc), []
        for start, end, split, _, score, ranked, fields in zip(
            *found, self._senses.of(found), strict=True
        ):
            more = (
                f", {_json(further_fields(split, ranked, offset))[1:-1]}" if split or ranked else ""
            )
            rows.append(
                f'{{"start": {start + offset}, "end": {end + offset}, '
                f'"text": {json_string(text[start:end])}, {fields}, '
                f'"score": {round(score * 1e6) / 1e6}{more}}}'
            )
        return ", ".join(rows)

    def document(self, document: Document, fragments: Iterator[str]) -> Iterator[str]:
        yield f'{{"id": {_json(document.id)}, "text": {_json(document.text)}, "senses": ['
        for number, fragment in enumerate(filter(None, fragments)):
            yield ", " + fragment if number else fragment
        yield "]}\n"


class Csv(Format):
    start = "id,start,end,text,lemma,pos,sense,score,definition\r\n"

    def __init__(self) -> None:
        self._senses = Remembered(self._cells)

    @staticmethod
    def _cells(info: Sense) -> tuple[str, str]:
        word = ",".join(map(_cell, (info.lemma, info.pos or "", info.key)))
        return word, _cell(info.definition or "")

    def fragment(self, doc: Doc, piece: Piece) -> str:
        text, offset, name, found = piece.text, piece.offset, _cell(str(piece.id)), columns(doc)
        return "".join(
            [
                f"{name},{start + offset},{end + offset},{_word(text[start:end])},{word},"
                f"{score:.4f},{definition}\r\n"
                for start, end, _, _, score, _, (word, definition) in zip(
                    *found, self._senses.of(found), strict=True
                )
            ]
        )


class Conllu(Format):
    def fragment(self, doc: Doc, piece: Piece) -> list[str]:
        return list(sentences(doc, piece))

    def document(self, document: Document, fragments: Iterator[list[str]]) -> Iterator[str]:
        name = one_line(str(document.id))
        stem = name.replace(" ", "_")
        blocks = (block for fragment in fragments for block in fragment)
        for number, block in enumerate(blocks, 1):
            opening = f"# newdoc id = {name}\n" if number == 1 else ""
            yield f"{opening}# sent_id = {stem}-{number}\n{block}\n"


class Html(Format):
    start, end = display.PAGE_START, display.PAGE_END

    def __init__(self) -> None:
        self._cards = display.Cards()

    def fragment(self, doc: Doc, piece: Piece) -> str:
        return display.marked(doc, self._cards)

    def document(self, document: Document, fragments: Iterator[str]) -> Iterator[str]:
        yield display.section_start(str(document.id))
        yield from fragments
        yield display.SECTION_END


class Spacy(Format):
    """A DocBin is one compressed block, so this alone grows in memory until it is written."""

    def fragment(self, doc: Doc, piece: Piece) -> DocBin:
        doc.user_data["id"] = piece.id
        return DocBin(store_user_data=True, docs=[doc])

    def encode(self, tagged: Tagged) -> Iterator[bytes]:
        everything = DocBin(store_user_data=True)
        for _, fragments in tagged:
            first, *others = fragments
            if others:
                everything.add(self._join([first, *others]))
            else:
                everything.merge(first)
        everything.version = DOC_BIN_VERSION
        yield everything.to_bytes()

    def _join(self, fragments: list[DocBin]) -> Doc:
        vocab = Vocab()
        docs = [doc for fragment in fragments for doc in fragment.get_docs(vocab)]
        # from_docs carries over only the data that belongs to tokens.
        names = [doc.user_data.pop("id") for doc in docs]
        joined = Doc.from_docs(docs, ensure_whitespace=False)
        joined.user_data["id"] = names[0]
        return joined


FORMATS: dict[str, Format] = {
    format.__name__.lower(): format() for format in (Table, Jsonl, Csv, Conllu, Spacy, Html)
}


def printable(line: str) -> str:
    """The line with visible escapes in place of whatever a terminal would act on."""
    if line.isprintable():
        return line
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], line)


def _cell(value: str) -> str:
    # A writer gives back what its file's `write` does.
    return _CSV.writerow([protect(value), ""])[: -len(",\r\n")]


_CSV = csv.writer(SimpleNamespace(write=str))
_word = lru_cache(maxsize=_WORDS_REMEMBERED)(_cell)
