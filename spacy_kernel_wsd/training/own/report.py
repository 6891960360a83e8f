"""How far to trust a trained model: each word's results on examples that were held out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...contexts.labelled import NO_WORD, Instance
from ...inventory.table import OWN
from ..calibration import HeldOut
from .layers import Lesson

FEW_EXAMPLES = 10
_CONFUSIONS = 3
_DOUBTS = 5
_MOST_UNLABELLED = 20
# A label is doubted when a model that never saw it finds another this many times as likely.
_DOUBTFUL_ODDS = 6


class Doubt(NamedTuple):
    place: str
    label: str
    guess: str
    probability: float


@dataclass(frozen=True)
class WordReport:
    lemma: str
    pos: str | None
    examples: int
    counts: dict[str, int]
    """How many examples each sense has."""
    senses: int
    accuracy: float | None
    """None where no example could be held out."""
    majority: float | None
    """The accuracy of always answering the commonest sense."""
    confusions: list[tuple[str, str, int]]
    """A label, what it was taken for, and how often."""
    doubts: list[Doubt]

    @property
    def name(self) -> str:
        return f"{self.lemma} ({self.pos})" if self.pos else self.lemma

    def notes(self) -> Iterator[str]:
        if not self.examples:
            return
        if few := [f"{key} ({n})" for key, n in self.counts.items() if n < FEW_EXAMPLES]:
            yield f"needs more examples of: {', '.join(few)}"
        for label, guess, times in self.confusions[:_CONFUSIONS]:
            yield f"took {label} for {guess} in {times} of {self.counts[label]}"
        for place, label, guess, probability in self.doubts[:_DOUBTS]:
            yield f"check {place}: labelled {label}, but looks like {guess} ({probability:.0%})"
        if len(self.doubts) > _DOUBTS:
            yield f"and {len(self.doubts) - _DOUBTS} more labels look wrong"


@dataclass(frozen=True)
class Report:
    words: list[WordReport]
    """Of a dictionary, only those that have labelled examples."""
    summary: str = ""

    def __str__(self) -> str:
        is_long = sum(not word.examples for word in self.words) > _MOST_UNLABELLED
        words = [word for word in self.words if word.examples or not is_long]
        if not words:
            return self.summary
        width = max(len("Word"), *(len(word.name) for word in words))
        lines = [f"{'Word':{width}}  Examples  Accuracy  Majority"]
        for word in words:
            figures = ("-" if x is None else f"{x:.0%}" for x in (word.accuracy, word.majority))
            cells = "".join(f"{cell:>10}" for cell in (word.examples, *figures))
            lines += [f"{word.name:{width}}{cells}", *(f"    {note}" for note in word.notes())]
        lines.append("Accuracy is cross-validated; - means too few examples to tell.")
        return "\n".join([self.summary, *lines] if is_long else lines)

    __repr__ = __str__


def make_report(lessons: Sequence[Lesson], instances: Sequence[Instance]) -> Report:
    """`instances` are those of all the training documents, in order."""
    words = [word for lesson in lessons for word in _word_reports(lesson, instances)]
    top = lessons[0].examples.inventory
    return Report(words, f"{len(top):,} senses of {len(top.word_pos):,} words.")


def _word_reports(lesson: Lesson, instances: Sequence[Instance]) -> Iterator[WordReport]:
    examples, held_out = lesson.examples.take(lesson.examples.natural), lesson.held_out
    inventory, keys = examples.inventory, examples.inventory.keys.items
    counts = np.bincount(examples.labels.values, minlength=len(inventory))
    sizes = np.bincount(examples.contexts.words, minlength=len(inventory.word_pos))
    # Of a dictionary, only the words and senses that were labelled are of interest.
    is_own = inventory.id == OWN
    held_words = set(held_out.examples.contexts.words.tolist()) if held_out else ()
    for word in range(len(sizes)) if is_own else sizes.nonzero()[0].tolist():
        rows = inventory.sense_rows(word)
        sense = inventory.sense(rows[0])
        by_sense = {_shown(keys[row]): int(counts[row]) for row in rows if is_own or counts[row]}
        results: tuple = None, None, [], []
        if held_out and sizes[word] > 1 and word in held_words:
            results = _results(held_out, word, counts[rows], instances)
        yield WordReport(sense.lemma, sense.pos, int(sizes[word]), by_sense, len(rows), *results)


def _shown(key: str) -> str:
    return "none" if key == NO_WORD else key


def _results(
    held_out: HeldOut, word: int, counts: np.ndarray, instances: Sequence[Instance]
) -> tuple[float, float, list[tuple[str, str, int]], list[Doubt]]:
    held = held_out.examples
    keys = [_shown(held.inventory.keys[row]) for row in held.inventory.sense_rows(word)]
    mine = held.contexts.words == word
    truth = held.truth[mine[held.pairs[0]]].reshape(-1, len(keys))
    chances = held_out.probabilities[mine[held.pairs[0]]].reshape(truth.shape)
    guesses, labels = chances.argmax(axis=1), truth.argmax(axis=1)
    right = truth[np.arange(len(truth)), guesses]
    confused = Counter(zip(labels[~right].tolist(), guesses[~right].tolist(), strict=True))
    confusions = [(keys[label], keys[guess], n) for (label, guess), n in confused.most_common()]

    best, numbers = chances.max(axis=1), held.instances[mine]
    # A sense with hardly any other examples could not have been guessed.
    doubtful = (best > _DOUBTFUL_ODDS * (chances * truth).sum(axis=1)) & (counts[labels] > 3)
    doubts = []
    for row in sorted(doubtful.nonzero()[0], key=lambda row: -best[row]):
        place = instances[numbers[row]].place or instances[numbers[row]].id
        doubts.append(Doubt(place, keys[labels[row]], keys[guesses[row]], float(best[row])))
    return float(right.mean()), float(truth[:, counts.argmax()].mean()), confusions, doubts
