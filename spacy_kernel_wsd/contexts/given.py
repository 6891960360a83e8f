"""Targets that a data set hands over, in place of those that the finder would pick."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..inventory.pos import ANY, NOUN, PARTS_OF_SPEECH
from ..inventory.table import Inventory
from .finder import Finder, Targets
from .labelled import Instance
from .targets import Contexts
from .tokens import Tokens


def locate(tokens: Tokens, instances: Sequence[Sequence[Instance]]) -> np.ndarray:
    """The first, last and particle positions of each document's instances, as three rows.

    An instance that covers only white space has -1 as its first.
    """
    located = [np.empty((3, 0), np.int64)]
    for doc, in_doc in enumerate(instances):
        start, end = tokens.doc_starts[doc : doc + 2]
        edges = [(*each.parts[0], each.parts[-1][0], len(each.parts)) for each in in_doc]
        opening, closing, last_opening, parts = np.array(edges, np.int64).reshape(-1, 4).T
        first, particle = start + tokens.ends[start:end].searchsorted(
            [opening, last_opening], "right"
        )
        last = start + tokens.offsets[start:end].searchsorted(closing) - 1
        particle = np.where((parts > 1) & (particle < end), particle, -1)
        located.append(np.array([np.where(first <= last, first, -1), last, particle]))
    return np.hstack(located)


def given_targets(
    tokens: Tokens, instances: Sequence[Sequence[Instance]], inventory: Inventory, finder: Finder
) -> Targets:
    """An expression for each instance, numbered in order; none where no word fits.

    An instance's lemma names its word. Failing that, the finder weighs the readings of its tokens.
    """
    spans = locate(tokens, instances)
    flat = [instance for in_doc in instances for instance in in_doc]
    choices = [
        [(word, 1.0) for word in inventory.words(each.lemma, each.pos) if each.lemma]
        for each in flat
    ]
    for number, (first, last, _) in enumerate(spans.T.tolist()):
        if len(choices[number]) > 1 and not flat[number].pos and first >= 0:
            # A lemma alone leaves the part of speech to the tagger. A noun's head comes last.
            tagged = {tokens.classes[first], NOUN if tokens.classes[last] == NOUN else ANY}
            fitting = [each for each in choices[number] if inventory.word_pos[each[0]] in tagged]
            choices[number] = fitting or choices[number]
    if not all(choices):
        readings = _readings_by_span(tokens, finder)
        for number, (first, last, particle) in enumerate(spans.T.tolist()):
            fallbacks = [(first, last, particle), (first, first, -1), (last, last, -1)]
            # One word of a phrase that is named, but not listed, would be another word.
            fallbacks = fallbacks[: 1 if "_" in flat[number].lemma else 3]
            found = next((readings[span] for span in fallbacks if span in readings), [])
            pos = PARTS_OF_SPEECH.index(flat[number].pos)
            fitting = [choice for choice in found if inventory.word_pos[choice[0]] in (pos, ANY)]
            choices[number] = choices[number] or fitting or found
    expressions = np.arange(len(flat)).repeat([len(words) for words in choices])
    words, weights = np.array([pair for words in choices for pair in words]).reshape(-1, 2).T
    weights /= np.bincount(expressions, weights)[expressions]
    contexts = Contexts(tokens, words.astype(np.int32), *spans[:, expressions])
    return Targets(contexts, expressions, weights).take(contexts.first >= 0)


def _readings_by_span(tokens: Tokens, finder: Finder) -> dict[tuple, list[tuple[int, float]]]:
    readings, chances = finder.weigh(tokens)
    by_span = defaultdict(list)
    rows = zip(*(column.tolist() for column in (*readings[:4], chances)), strict=True)
    for word, *span, chance in rows:
        by_span[tuple(span)].append((word, chance + 1e-6))
    return by_span
