"""WordNet's example sentences as labelled texts."""

import re
from collections.abc import Callable, Iterable, Iterator

from ..contexts.labelled import Instance, LabelledText
from ..inventory.sense import Sense
from ..inventory.table import Inventory

_WORD = re.compile(r"[^\W_]+")
_MAX_GAP = 3

Bases = Callable[[str], Iterable[str]]
"""Gives the possible lemmas of a lower-case form."""


def synset_examples(inventory: Inventory, synset: int, bases: Bases) -> Iterator[LabelledText]:
    """Each example sentence in which one of the synset's words can be found."""
    examples = inventory.examples[synset]
    senses = [inventory.sense(row) for row in inventory.members[synset]] if examples else []
    senses.sort(key=lambda sense: -len(sense.lemma))
    for number, text in enumerate(examples.splitlines()):
        words = list(_WORD.finditer(text))
        forms = [{word[0].lower(), *bases(word[0].lower())} for word in words]
        for sense in senses:
            if runs := _locate(sense, forms):
                name = f"{sense.synset_id}.{number}"
                parts = tuple((words[a].start(), words[b].end()) for a, b in runs)
                instance = Instance(name, parts, (sense.key,), sense.lemma, sense.pos or "")
                yield LabelledText(name, text, (instance,))
                break


def _locate(sense: Sense, forms: list[set[str]]) -> list[tuple[int, int]]:
    """The first and last word of each part of the sense's first occurrence."""
    wanted = _WORD.findall(sense.lemma)
    for start in range(len(forms) - len(wanted) + 1):
        if wanted[0] not in forms[start]:
            continue
        if all(word in form for word, form in zip(wanted, forms[start:], strict=False)):
            return [(start, start + len(wanted) - 1)]
        if sense.pos == "VERB" and len(wanted) == 2:
            for particle in range(start + 2, min(start + 2 + _MAX_GAP, len(forms))):
                if wanted[1] in forms[particle]:
                    return [(start, start), (particle, particle)]
    return []
