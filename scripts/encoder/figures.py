"""Accuracy on development data, with the word and its part of speech given."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import srsly

from scripts.datasets.sentences import Sentence
from scripts.encoder.dictionary import Dictionary, Listing, Meaning
from scripts.encoder.material import Material
from scripts.encoder.pieces import Marked
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.inventory.pos import open_class


class Exam(NamedTuple):
    texts: list[Marked]
    senses: list[list[Listing]]
    """The candidates of each marked word."""
    gold: list[tuple[str, ...]]

    @classmethod
    def of(cls, sentences: Sequence[Sentence], dictionary: Dictionary, added: bool) -> "Exam":
        """Targets with one sense count too, as they do in published figures."""
        exam = cls([], [], [])
        for sentence in sentences:
            words = []
            for target in sentence.targets:
                senses = dictionary.listings([target.lemma], target.pos)
                senses = [sense for sense in senses if added or not sense.added]
                if any(sense.key in target.senses for sense in senses):
                    words.append(target.parts)
                    exam.senses.append(senses)
                    exam.gold.append(target.senses)
            if words:
                exam.texts.append(Marked(sentence.text, words))
        return exam

    def meanings(self) -> set[int]:
        return {sense.meaning for senses in self.senses for sense in senses}

    def accuracy(
        self, contexts: np.ndarray, vectors: np.ndarray, counts: Mapping[str, int], prior: float
    ) -> float:
        """`contexts` are scaled, and `vectors` has a row for each of the dictionary's meanings."""
        right = 0
        for context, senses, gold in zip(contexts, self.senses, self.gold, strict=True):
            scores = vectors[[sense.meaning for sense in senses]] @ context
            scores += prior * np.log1p([counts.get(sense.key, 0) for sense in senses])
            right += senses[scores.argmax()].key in gold
        return round(100 * right / len(self.gold), 1)


def exams(material: Material) -> dict[str, Exam]:
    """Added senses are candidates only where the labels know of them."""
    return {
        name: Exam.of(sentences, material.dictionary, added=name == "written")
        for name, sentences in material.dev.items()
    }


def read_wiktionary_exam(folder: Path) -> tuple[Dictionary, Exam]:
    """The examples in dev.jsonl, and their words' entries in wiktextract's english.jsonl.gz."""
    sentences = list(_examples(folder / "dev.jsonl"))
    lemmas = {sentence.targets[0].lemma for sentence in sentences}
    dictionary = Dictionary([], {})
    for entry in srsly.read_gzip_jsonl(folder / "english.jsonl.gz"):
        for sense in entry["senses"] if entry["word"] in lemmas else ():
            key, word, row = sense["id"], entry["word"], len(dictionary.meanings)
            dictionary.senses[key] = Listing(key, word, open_class(entry["pos"]), row)
            dictionary.meanings.append(Meaning(key, [word], sense["glosses"][-1]))
    return dictionary, Exam.of(sentences, dictionary, added=False)


def _examples(path: Path) -> Iterator[Sentence]:
    for row in srsly.read_jsonl(path):
        parts = ((row["start"], row["end"]),)
        target = Instance("", parts, (row["sense"],), row["lemma"], row["pos"])
        yield Sentence(row["sense"], 0, row["text"], (target,))
