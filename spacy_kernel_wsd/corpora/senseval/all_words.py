"""All-words XML: the unified format of Raganato et al. (2017), and Senseval's original one."""

import re
from collections import defaultdict
from pathlib import Path

from ...contexts.labelled import Instance, LabelledText
from ...errors import DataError
from ...files.markup import Events, Passage, Tag, inside, scan, tags
from ...inventory.entries import citation_form
from ...inventory.pos import open_class
from .keys import answer_senses

_TRACE = re.compile(r"(?<!\S)(?:0|\*(?:[A-Za-z?-]+\*)?(?:-\d+)?)(?!\S)")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_ESCAPE = re.compile("|".join([*_BRACKETS, r"\\(?=[/*])"]))


def read_all_words(path: Path) -> list[LabelledText]:
    """A text for each document. Senses come from `<answer>` tags; most files have a key instead."""
    events = scan(path)
    passages: list[tuple[str, Passage]] = []
    answers: dict[str, list[str]] = defaultdict(list)
    for tag in tags(events, "text", "answer", "instance", "head"):
        if tag.name == "text":
            name = tag.get("id") or f"d{len(passages):03}"
            passages.append((name, Passage(_without_treebank_marks(inside(tag, events)))))
        elif tag.name == "answer":
            answers[tag.get("head")] += answer_senses(tag)
        else:
            raise tag.error("is outside every document. Put it inside a <text>.")
    if not any(passage.targets for _, passage in passages):
        raise DataError.at(path, None, "no <text> holds an <instance> or a <head>. Mark targets.")
    return [_document(name, passage, answers) for name, passage in passages]


def _document(name: str, passage: Passage, answers: dict[str, list[str]]) -> LabelledText:
    instances = (
        Instance(
            tag.require("id"),
            passage.parts(part, tag.get("sats").split()),
            tuple(answers[tag.get("id")]),
            citation_form(tag.get("lemma")),
            open_class(tag.get("pos")),
            place=tag.place,
        )
        for tag, part in passage.targets
    )
    return LabelledText(name, passage.text, tuple(instances))


def _without_treebank_marks(events: Events) -> Events:
    """Restore escaped characters, and drop the traces among the original format's bare words."""
    bare = True
    for event in events:
        if isinstance(event, Tag):
            bare = event.name not in ("wf", "instance", "head", "sat")
            yield event
        else:
            words = _TRACE.sub("", event) if bare else event
            yield _ESCAPE.sub(lambda mark: _BRACKETS.get(mark[0], ""), words)
