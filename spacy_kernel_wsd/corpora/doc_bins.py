"""Labelled texts from a DocBin file."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..contexts.labelled import Instance, LabelledText
from ..errors import DataError
from ..files.reading import as_doc_bin, read_bytes, read_docs
from ..inventory.entries import citation_form
from ..inventory.keys import key_word
from ..inventory.pos import open_class
from .docs import SPANS_KEY, instances_of, is_complete


def read_doc_bin(path: Path) -> list[LabelledText]:
    """A text for each Doc, with its gold spans or, failing those, its `token._.sense` values."""
    docs = read_docs(read_bytes(path), path, Vocab())
    with as_doc_bin(path):
        texts = [_text(path, number, doc) for number, doc in enumerate(docs, 1)]
    uses = Counter(instance.id for text in texts for instance in text.instances)
    if not uses:
        cure = f'Put them in doc.spans["{SPANS_KEY}"], or save with DocBin(store_user_data=True).'
        raise DataError.at(path, None, f"holds no senses. {cure}")
    return texts if max(uses.values()) == 1 else [_with_own_ids(text) for text in texts]


def _text(path: Path, number: int, doc: Doc) -> LabelledText:
    place = f"{path}, document {number}"
    instances = tuple(
        replace(x, lemma=citation_form(x.lemma), pos=open_class(x.pos), place=x.place or place)
        for x in instances_of(doc) or _token_instances(doc)
    )
    if any(start >= end for each in instances for start, end in each.parts):
        raise DataError(f"{place}: a span in {SPANS_KEY!r} is empty. Put it on a word.")
    return LabelledText(f"{path.stem}.{number}", doc.text, instances, is_complete(doc))


def _with_own_ids(text: LabelledText) -> LabelledText:
    instances = (replace(each, id=f"{text.id}.{each.id}") for each in text.instances)
    return replace(text, instances=tuple(instances))


def _token_instances(doc: Doc) -> list[Instance]:
    expressions: list[tuple[str, list[Token]]] = []
    latest: dict[str, list[Token]] = {}
    stored: dict = doc.user_data
    for token in doc:
        # spaCy's key for an extension attribute, which need not be registered to be read.
        if (value := stored.get(("._.", "sense", token.idx, None))) in (None, ""):
            continue
        sense = str(value)
        if sense not in latest or not _continues(latest[sense], token, sense):
            latest[sense] = []
            expressions.append((sense, latest[sense]))
        latest[sense].append(token)
    return [_instance(sense, tokens) for sense, tokens in expressions]


def _continues(tokens: list[Token], token: Token, sense: str) -> bool:
    """Whether a token is more of the same expression, since each of its tokens has the sense."""
    lemma, pos = key_word(sense)
    last = tokens[-1]
    if token.i == last.i + 1:
        return token.text.lower() != tokens[0].text.lower()
    is_particle = re.split("[_-]", lemma)[1:] == [token.text.lower()]
    return pos == "VERB" and len(tokens) == 1 and is_particle


def _instance(sense: str, tokens: list[Token]) -> Instance:
    first, last = tokens[0], tokens[-1]
    is_split = last.i - first.i >= len(tokens)
    runs = [(first, first), (tokens[1], last)] if is_split else [(first, last)]
    parts = tuple((start.idx, end.idx + len(end)) for start, end in runs)
    lemma, pos = key_word(sense)
    if not pos:
        lemma = first.lemma_ if first is last else ""
    return Instance(f"{parts[0][0]}-{parts[-1][1]}", parts, (sense,), lemma, pos)
