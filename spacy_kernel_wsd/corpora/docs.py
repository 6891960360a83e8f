"""Labelled texts as Docs.

Gold senses live in `doc.spans["senses"]`, which a plain DocBin keeps. There is a span for each
part and sense of an instance: `label` is the sense, `kb_id` is `lemma|POS`, and `id` is the
instance's id. A user's own spans need only the label.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..contexts.labelled import Instance, LabelledText
from ..files.pieces import tokenise

SPANS_KEY = "senses"


def to_docs(texts: Iterable[LabelledText], nlp: Language) -> Iterator[Doc]:
    """Run a pipeline over the texts, and attach their instances."""
    texts, ahead = tee(texts)
    docs = nlp.pipe((_tokenise(text, nlp) for text in ahead), batch_size=32)
    for text, doc in zip(texts, docs, strict=True):
        _attach(doc, text)
        yield doc


def is_complete(doc: Doc) -> bool:
    """Whether the words outside the gold spans are known to have no sense."""
    return SPANS_KEY in doc.spans and bool(doc.spans[SPANS_KEY].attrs.get("complete"))


def instances_of(doc: Doc) -> list[Instance]:
    """The gold instances of a Doc, in the order of their spans."""
    group = doc.spans.get(SPANS_KEY, ())
    places = group.attrs.get("places", {}) if group else {}
    items = group.attrs.get("items", {}) if group else {}
    found: dict[str, tuple[dict[tuple[int, int], None], dict[str, None], str]] = {}
    for span in group:
        name = span.id_ or f"{span.start_char}-{span.end_char}"
        parts, senses, _ = found.setdefault(name, ({}, {}, span.kb_id_))
        parts[span.start_char, span.end_char] = senses[span.label_] = None
    instances = []
    for name, (parts, senses, word) in found.items():
        lemma, _, pos = word.rpartition("|") if "|" in word else (word, "", "")
        labels, place = tuple(filter(None, senses)), places.get(name, "")
        item = items.get(name, "")
        instances.append(Instance(name, tuple(sorted(parts)), labels, lemma, pos, item, place))
    return instances


def _tokenise(text: LabelledText, nlp: Language) -> Doc:
    """The pipeline's tokens, cut further wherever an instance begins or ends inside one."""
    doc = tokenise(nlp.tokenizer, text.text)
    offsets = doc.to_array(["IDX", "LENGTH"])
    edges = {*offsets[:, 0].tolist(), *offsets.sum(axis=1).tolist()}
    wanted = {edge for instance in text.instances for part in instance.parts for edge in part}
    cuts = sorted(wanted - edges)
    if not cuts:
        return doc
    words, spaces = [], []
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        inner = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        words += [text.text[a:b] for a, b in zip([start, *inner], [*inner, end], strict=True)]
        spaces += [False] * len(inner) + [bool(token.whitespace_)]
    return Doc(nlp.vocab, words, spaces)


def _attach(doc: Doc, text: LabelledText) -> None:
    starts = doc.to_array("IDX").tolist()
    doc.spans[SPANS_KEY] = [
        Span(
            doc,
            bisect_right(starts, start) - 1,
            bisect_left(starts, end),
            label=sense,
            kb_id=f"{instance.lemma}|{instance.pos}",
            span_id=instance.id,
        )
        for instance in text.instances
        for start, end in instance.parts
        for sense in instance.senses or ("",)
    ]
    places = {instance.id: instance.place for instance in text.instances if instance.place}
    items = {instance.id: instance.item for instance in text.instances if instance.item}
    doc.spans[SPANS_KEY].attrs.update(complete=text.complete, places=places, items=items)
