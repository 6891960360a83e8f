"""What each step teaches. It depends on the step's number alone, so a run resumes exactly.

A step has two kinds of sentence. Some are drawn for a word, rare senses more often than they
occur, and that word's definitions are read with them. The rest are drawn for how much they teach.
Every label in either kind is also scored against stored definitions, which costs next to nothing.
"""

import string
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from scripts.datasets.sentences import NAME, NONE, Sentence
from scripts.encoder.material import Material
from scripts.encoder.pieces import Marked, Window, windows
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.inventory.entries import citation_form
from spacy_kernel_wsd.inventory.keys import key_word
from spacy_kernel_wsd.resources.two_sided import DEFINITION_PIECES, ROW_PIECES

PRIOR_WEIGHT = 0.5
_WORDS_SHARE = 0.55
_SENSES_A_WORD, _DEFINITIONS_A_WORD = 4, 5
_COUNT_POWER = 0.4
# A sense with more labels than this counts as the square root of the excess.
_PLENTY = 30
# A sentence with this weight of labels for each character is drawn as often as any.
_DENSE = 0.05
_WITHOUT_SYNONYMS = 0.4
_MASKED = 0.04
_CASINGS = (str, str.lower, string.capwords, str.upper), (0.81, 0.1, 0.07, 0.02)


class Source(NamedTuple):
    share: float
    """How readily its sentences are drawn."""
    natural: bool
    """Whether senses occur in it as in running text, so that a prior explains some labels."""
    noise: float = 0.0
    """The probability below which a label is doubted."""
    words: str = "english"
    """Which of `_WORD_SHARES` its words count towards."""


SOURCES = {
    "semcor": Source(1.0, True),
    "masc": Source(0.5, True, 0.1),
    "definitions": Source(0.7, True),
    "examples": Source(0.7, False),
    "written": Source(4.0, False),
    "switched": Source(0.6, True, words="wordnets"),
    "foreign examples": Source(2.0, False, words="wordnets"),
    "entries": Source(0.0, False, words="entries"),
    "acronyms": Source(0.0, False, words="acronyms"),
}
_WORD_SHARES = {"english": 0.42, "wordnets": 0.2, "entries": 0.38, "acronyms": 0.12}
# Fewer words than this get less than their share, or they would be learnt by heart.
_ENOUGH_WORDS = 2500


class Question(NamedTuple):
    meanings: list[int]
    counts: list[int]
    right: list[bool]
    """For each meaning, then for a name, then for none of these."""
    weight: float = 1.0
    noise: float = 0.0
    unsure: tuple[int, ...] = ()
    """Meanings of the word about which the label says nothing."""


@dataclass
class Step:
    sentences: list[Window] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    """One for each word of each sentence."""
    definitions: list[Window] = field(default_factory=list)
    defined: list[int] = field(default_factory=list)
    """The meaning of each definition."""
    drawn: dict[int, Question] = field(default_factory=dict)
    """The questions that the definitions were read for, by their place in `questions`."""
    pieces: int = 0


class Syllabus:
    def __init__(self, material: Material, tokenizer: Tokenizer, mask_id: int) -> None:
        self._material, self._tokenizer, self._mask_id = material, tokenizer, mask_id
        self.sentences = [
            (source, Sentence(each.doc, each.number, each.text, targets))
            for source, sentences in material.training.items()
            for each in sentences
            if (targets := tuple(target for target in each.targets if target.senses))
        ]
        self._labels = Counter(x.senses[0] for _, each in self.sentences for x in each.targets)
        worth = [
            SOURCES[source].share
            * min(_DENSE, sum(map(self._weight, each.targets)) / (len(each.text) + 10))
            for source, each in self.sentences
        ]
        self._sentence_odds = np.cumsum(worth)
        self._places = defaultdict(list)
        for row, (source, sentence) in enumerate(self.sentences):
            for number, target in enumerate(sentence.targets):
                if target.senses[0] not in (NAME, NONE) and not SOURCES[source].noise:
                    self._places[target.senses[0]].append((row, number))
        keys = defaultdict(list)
        for key in self._places:
            lemma, pos = key_word(key)
            if len(material.dictionary.listings([lemma], pos)) > 1:
                keys[lemma, pos].append(key)
        self._words = list(keys.values())
        self._word_odds = self._shared_odds().cumsum()

    def _shared_odds(self) -> np.ndarray:
        """Each kind of word gets its share of the draws."""
        odds = np.array([self._odds(x).sum() / min(len(x), _SENSES_A_WORD) for x in self._words])
        sources = (self.sentences[self._places[keys[0]][0][0]][0] for keys in self._words)
        kinds = np.array([SOURCES[source].words for source in sources])
        for kind, share in _WORD_SHARES.items():
            chosen = kinds == kind
            odds[chosen] *= share * min(1, chosen.sum() / _ENOUGH_WORDS) / (odds[chosen].sum() or 1)
        return odds

    def unlabelled(self) -> np.ndarray:
        """Whether each meaning is never the right answer."""
        dictionary = self._material.dictionary
        labels = {key for _, each in self.sentences for x in each.targets for key in x.senses}
        rows = [dictionary.senses[key].meaning for key in labels & dictionary.senses.keys()]
        return ~np.isin(np.arange(len(dictionary.meanings)), rows)

    def meanings(self) -> set[int]:
        """All that a question can ask about."""
        targets = ((each, target) for _, each in self.sentences for target in each.targets)
        lemmas = {lemma for each, target in targets for lemma in self._lemmas(each, target)}
        return {sense.meaning for sense in self._material.dictionary.listings(lemmas)}

    def step(self, seed: tuple[int, ...], pieces: int, words_only: bool) -> Step:
        random, step = np.random.default_rng(seed), Step()
        while step.pieces < pieces * (1 if words_only else _WORDS_SHARE):
            self._add_word(step, self._words[_draw(self._word_odds, random)], random)
        while step.pieces < pieces:
            self._add_sentence(step, _draw(self._sentence_odds, random), random)
        return step

    def _add_word(self, step: Step, keys: list[str], random: np.random.Generator) -> None:
        dictionary, odds = self._material.dictionary, self._odds(keys)
        keys = random.choice(
            keys, min(len(keys), _SENSES_A_WORD), False, odds / odds.sum()
        ).tolist()
        lemma, pos = key_word(keys[0])
        senses = dictionary.listings([lemma], pos)
        senses = [senses[number] for number in random.permutation(len(senses))]
        senses = sorted(senses, key=lambda sense: sense.key not in keys)[:_DEFINITIONS_A_WORD]
        alone = random.random() < _WITHOUT_SYNONYMS
        for sense in senses:
            if sense.meaning not in step.defined:
                marked = dictionary.text(sense, alone)
                (window,) = windows(self._tokenizer, marked, DEFINITION_PIECES)
                step.definitions.append(window)
                step.defined.append(sense.meaning)
                step.pieces += len(window.ids)
        for key in keys:
            row, number = self._places[key][random.integers(len(self._places[key]))]
            place = self._add_sentence(step, row, random, number)[number]
            gold = self.sentences[row][1].targets[number].senses
            right = [*(sense.key in gold for sense in senses), False, False]
            step.drawn[place] = Question([s.meaning for s in senses], [0] * len(senses), right)

    def _add_sentence(
        self, step: Step, row: int, random: np.random.Generator, wanted: int | None = None
    ) -> dict[int, int]:
        """Where its targets are among the step's questions."""
        source, sentence = self.sentences[row]
        text = _CASINGS[0][random.choice(len(_CASINGS[0]), p=_CASINGS[1])](sentence.text)
        if len(text) != len(sentence.text):
            text = sentence.text
        places = {}
        marked = Marked(text, [target.parts for target in sentence.targets])
        for window in windows(self._tokenizer, marked, ROW_PIECES):
            if wanted is None or wanted in window.words:
                window.ids[1:-1][random.random(len(window.ids) - 2) < _MASKED] = self._mask_id
                step.sentences.append(window)
                step.pieces += len(window.ids)
                for number in window.words:
                    places[number] = len(step.questions)
                    step.questions.append(self.question(source, sentence, sentence.targets[number]))
        return places

    def question(self, source: str, sentence: Sentence, target: Instance) -> Question:
        """Its rivals include other parts of speech, so that the vectors can tell those apart."""
        senses = self._material.dictionary.listings(self._lemmas(sentence, target))
        unsure = []
        if source == "masc":
            reachable = self._material.reachable[target.lemma, target.pos]
            unsure = [
                each for each in senses if each.pos == target.pos and each.key not in reachable
            ]
            senses = [each for each in senses if each not in unsure]
        keys = [sense.key for sense in senses]
        # A label must not count towards its own prior.
        counts = [
            self._material.counts[k] - (source == "semcor" and k in target.senses) for k in keys
        ]
        return Question(
            [sense.meaning for sense in senses],
            [max(0, count) * SOURCES[source].natural for count in counts],
            [key in target.senses for key in (*keys, NAME, NONE)],
            1.0 if source == "written" else self._weight(target),
            SOURCES[source].noise,
            tuple(sense.meaning for sense in unsure),
        )

    def _lemmas(self, sentence: Sentence, target: Instance) -> list[str]:
        if target.lemma:
            keys = (key for key in target.senses if key not in (NAME, NONE))
            return sorted({target.lemma, *(key_word(key)[0] for key in keys)})
        form = citation_form(" ".join(sentence.text[start:end] for start, end in target.parts))
        return sorted({form, *self._material.morphology.bases(form)})

    def _weight(self, target: Instance) -> float:
        if target.senses[0] in (NAME, NONE):
            return 0.5
        return min(1, (_PLENTY / self._labels[target.senses[0]]) ** 0.5)

    def _odds(self, keys: list[str]) -> np.ndarray:
        return np.array([len(self._places[key]) for key in keys]) ** _COUNT_POWER


def _draw(cumulative: np.ndarray, random: np.random.Generator) -> int:
    return int(cumulative.searchsorted(random.random() * cumulative[-1]))
