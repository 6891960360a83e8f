"""Senseval lexical samples, and NLTK's line, hard, serve and interest files."""

import re

from ...contexts.labelled import Instance, LabelledText
from ...errors import DataError
from ...files.markup import Events, Passage, Tag, inside, scan, tags
from ...files.reading import File
from ...inventory.entries import citation_form
from ...inventory.pos import open_class
from .keys import answer_senses

_ITEM = re.compile(r"(.+)[.-]([nvarj])", re.IGNORECASE)


def read_lexical_sample(path: File) -> list[LabelledText]:
    """A text for each instance. Where a context has several heads, the first is the target."""
    events, texts = scan(path), []
    for lexelt in tags(events, "lexelt", "instance"):
        if lexelt.name == "instance":
            raise lexelt.error('belongs to no word. Put it inside a <lexelt item="...">.')
        within = inside(lexelt, events)
        texts += [_text(lexelt, tag, inside(tag, within)) for tag in tags(within, "instance")]
    if not texts:
        raise DataError(f"{path}: no <lexelt> holds an <instance>. Give a Senseval data file.")
    return texts


def item_word(lexelt: Tag) -> tuple[str, str]:
    """The lemma and part of speech of an item such as `bank.n`, `hard-a` or `actuar`."""
    item = lexelt.require("item")
    match = _ITEM.fullmatch(item)
    lemma, pos = match.groups() if match else (item, lexelt.get("pos"))
    return citation_form(lemma), open_class(pos)


def _text(lexelt: Tag, instance: Tag, events: Events) -> LabelledText:
    name, senses, contexts = instance.require("id"), [], []
    for tag in tags(events, "answer", "context"):
        if tag.name == "answer":
            senses += answer_senses(tag)
        else:
            contexts += [*inside(tag, events), " "]
    passage = Passage(contexts)
    if not passage.targets:
        raise instance.error(f"{name} marks no target. Put <head> around it in the <context>.")
    head, part = passage.targets[0]
    unnamed = passage.satellites if len(passage.targets) == 1 else ()
    parts = passage.parts(part, head.get("sats").split() or unnamed)
    labels, (lemma, pos) = tuple(dict.fromkeys(senses)), item_word(lexelt)
    target = Instance(name, parts, labels, lemma, pos, lexelt.get("item"), instance.place)
    return LabelledText(name, passage.text, (target,))
