"""STREUSLE's web reviews. Their licence is share-alike, so they are for evaluation only."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from scripts.datasets.sentences import Sentence, runs
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.inventory.entries import citation_form

_FIELDS = "id form lemma upos xpos feats head deprel deps misc smwe lexcat lexlemma ss".split()
_CLASSES = {"N": "NOUN", "V": "VERB", "ADJ": "ADJ", "ADV": "ADV"}
_SUPERSENSES = {"n": "noun", "v": "verb"}


def read_streusle(path: Path) -> Iterator[Sentence]:
    """A target for each noun, verb, adjective and adverb, and each strong multiword.

    Its `senses` hold the supersense where there is one, spelt as in WordNet (noun.person). Its
    `pos` is PROPN for a proper noun, and "" for a multiword of a closed class.
    """
    numbers: Counter[str] = Counter()
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        metadata = dict(re.findall(r"(?m)^# (\w+) = (.*)", block))
        name, text = metadata["sent_id"], metadata["text"]
        units, end = defaultdict(list), 0
        for line in re.findall(r"(?m)^\d+\t.*", block):
            token = dict(zip(_FIELDS, line.split("\t"), strict=False))
            start = text.index(token["form"], end)
            end = start + len(token["form"])
            unit = token["id"] if token["smwe"] == "_" else "m" + token["smwe"].split(":")[0]
            units[unit].append((token, (start, end)))
        targets = []
        for unit_words in units.values():
            words, spans = zip(*unit_words, strict=True)
            head = words[0]
            pos = _CLASSES.get(head["lexcat"].split(".")[0], "")
            if pos == "NOUN" and any(word["upos"] == "PROPN" for word in words):
                pos = "PROPN"
            kind, _, label = head["ss"].lower().partition(".")
            label = {"naturalobject": "object", "other": "Tops"}.get(label, label)
            senses = (f"{_SUPERSENSES[kind]}.{label}",) if kind in _SUPERSENSES else ()
            if pos or len(words) > 1:
                parts, lemma = runs(text, spans), citation_form(head["lexlemma"])
                targets.append(Instance(f"{name}.{head['id']}", parts, senses, lemma, pos))
        doc = name.rpartition("-")[0]
        yield Sentence(doc, numbers[doc], text, tuple(targets))
        numbers[doc] += 1
