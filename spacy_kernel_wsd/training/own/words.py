"""Deciding which word each of a user's examples is of, where the file leaves that open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...contexts.analyser import Analyser
from ...contexts.spellings import singulars, unaccented

_MIN_STEM = 3


class Mention(NamedTuple):
    """What an example or a definition says of its word."""

    name: str
    """In citation form: the lemma if `named`, or else the spelling in the text."""
    pos: str
    senses: tuple[str, ...]
    named: bool
    defined: bool = False


def name_words(mentions: Sequence[Mention], analyser: Analyser) -> dict[Mention, tuple[str, str]]:
    """The lemma and part of speech of each mention, so that "cranes" and "crane" are one word."""
    lemmas = _lemmas(mentions, analyser)
    # Keyed by lemma and sense, and by the lemma alone.
    stated: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for each in mentions:
        for sense in each.senses if each.pos else ():
            stated[lemmas[each.name], sense][each.pos] = None
            stated[lemmas[each.name],][each.pos] = None
    words = {}
    for each in mentions:
        lemma = lemmas[each.name]
        known = stated[lemma, each.senses[0]] or stated[lemma,]
        words[each] = lemma, each.pos or next(iter(known), "")
    return words


def _lemmas(mentions: Sequence[Mention], analyser: Analyser) -> dict[str, str]:
    labels: dict[str, set[str]] = defaultdict(set)
    for each in mentions:
        labels[each.name].update(each.senses)
    named = {each.name for each in mentions if each.named}
    defined = {each.name for each in mentions if each.defined}
    for name in list(labels):
        # A form such as "cranes" stands for its lemma even where that never occurs.
        if name not in named and not analyser.language.knows(name):
            for base in analyser.bases(name)[:1]:
                labels[base] |= labels[name]

    def is_a_form(name: str, base: str) -> bool:
        if name not in named or not analyser.language.knows(name):
            return True
        # The user named both "glasses" and "glass". Numbers are labels that any words may share.
        return any(not label.isdecimal() for label in labels[name] & labels[base])

    lemmas: dict[str, str] = {}
    stems: dict[str, str] = {}
    for name in sorted(labels, key=lambda name: (name not in named, len(name), name)):
        bases = [base for base in _bases(name, analyser) if base in labels and base != name]
        bases = [base for base in bases if is_a_form(name, base) and name not in defined]
        # Spellings that tagging cannot tell apart are one word.
        bases += ({analyser.language.normalise(name)} & labels.keys()) - {name}
        plain = unaccented(name)
        if analyser.language.knows(name) is None and name not in named:
            # With no dictionary, a form joins a word that has its stem and shares a label.
            heads = (stems.get(plain[:size]) for size in range(len(plain), _MIN_STEM - 1, -1))
            bases += [head for head in heads if head and labels[head] & labels[name]]
        lemmas[name] = lemmas.get(bases[0], bases[0]) if bases else name
        stems.setdefault(plain[: max(len(plain) - 1, _MIN_STEM + 1)], name)
    return lemmas


def _bases(name: str, analyser: Analyser) -> Iterator[str]:
    """The name with one of its words uninflected. A plain plural counts in any language."""
    words = name.split("_")
    for place, word in enumerate(words):
        for base in (*analyser.bases(word), *(each for each in singulars(word) if len(each) > 1)):
            yield "_".join([*words[:place], base, *words[place + 1 :]])
