"""Labelled text as headlines, queries and chat would have it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

from scripts.datasets.sentences import shifted
from spacy_kernel_wsd.contexts.labelled import LabelledText

_SMALL = set("a an and as at but by for from in into of on or over the to with".split())
_DROPPED = re.compile(r"(?i)\b(?:the|an?|its|their|his|is|are|was|were|has|have) |\.$")
_WORD = re.compile(r"[A-Za-z][A-Za-z']*")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!]) (?=[A-Z])")
_LONGEST_HEADLINE = 12


def title_case(text: str) -> str:
    def capitalised(word: re.Match) -> str:
        stays = word.start() and word[0] in _SMALL or not word[0].islower()
        return word[0] if stays else word[0].capitalize()

    return _WORD.sub(capitalised, text)


def lower_case(text: str) -> str:
    """Of ASCII letters alone, so that no offset moves. Likewise the others."""
    return _WORD.sub(lambda word: word[0].lower(), text)


def upper_case(text: str) -> str:
    return _WORD.sub(lambda word: word[0].upper(), text)


def sentences(text: LabelledText) -> Iterator[LabelledText]:
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text.text)), len(text.text) + 1]
    for start, end in pairwise(cuts):
        inside = (
            shifted(each, -start)
            for each in text.instances
            if start <= each.parts[0][0] and each.parts[-1][1] < end
        )
        yield replace(text, text=text.text[start : end - 1], instances=tuple(inside))


def shortened(text: LabelledText) -> LabelledText:
    """Without articles, auxiliaries or a full stop, and cut to a headline's length."""
    kept = [True] * len(text.text)
    for found in _DROPPED.finditer(text.text):
        kept[found.start() : found.end()] = [False] * len(found[0])
    words = [word for word in re.finditer(r"\S+", text.text) if kept[word.start()]]
    if len(words) > _LONGEST_HEADLINE:
        end = words[_LONGEST_HEADLINE - 1].end()
        kept[end:] = [False] * (len(kept) - end)
    moved = [0, *accumulate(kept)]
    instances = (
        replace(each, parts=tuple((moved[start], moved[end]) for start, end in each.parts))
        for each in text.instances
        if all(all(kept[start:end]) for start, end in each.parts)
    )
    short = "".join(letter for letter, keep in zip(text.text, kept, strict=True) if keep)
    return replace(text, text=short, instances=tuple(instances))


def variant(text: LabelledText, random: Random) -> LabelledText:
    """One sentence, shortened or not, in one of the ways that people use capitals."""
    text = shortened(text) if random.random() < 0.6 else text
    recased = [each(text.text) for each in (title_case, lower_case, upper_case)]
    recased.append(upper_case(text.text[:1]) + text.text[1:])
    return replace(text, text=random.choices(recased, [4, 4, 1, 2])[0])
