"""What teaches the encoder languages other than English: their wordnets.

Their senses join the English dictionary under lemmas that no English word has, such as `es:banco`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import simplemma

from scripts.datasets.sentences import Sentence
from scripts.encoder.dictionary import Dictionary, Listing
from scripts.encoder.material import Material
from scripts.languages.word_lists import CODES, word_lists
from spacy_kernel_wsd.dictionaries.dictionary import join

_SWITCHED_SOURCES = "semcor", "examples", "written"
_SWITCHED = 0.7
_DEV = "semcor", "semeval2007", "rare examples"

Words = dict[int, list[Listing]]
"""One language's words for each meaning; once for each source that lists them."""


def with_languages(english: Material, assets: Path) -> Material:
    dictionary = english.dictionary.copy()
    meaning_counts: Counter[int] = Counter()
    for key, count in english.counts.items():
        if key in dictionary.senses:
            meaning_counts[dictionary.senses[key].meaning] += count

    languages, examples = [], []
    for lang in CODES:
        words, sentences = _add_wordnet(dictionary, assets, lang)
        languages.append(words)
        examples += sentences
    counts = english.counts.copy()
    for listed in (each for words in languages for each in words.values()):
        for sense in listed:
            counts[sense.key] = meaning_counts[sense.meaning]

    random = np.random.default_rng(0)
    switched = [
        switch(sentence, dictionary, languages[random.integers(len(languages))], random)
        for source in _SWITCHED_SOURCES
        for sentence in english.training.get(source, ())
    ]
    training = {"switched": switched, "foreign examples": examples}
    dev = {name: english.dev[name] for name in _DEV if name in english.dev}
    return replace(
        english, dictionary=dictionary, training=english.training | training, dev=dev, counts=counts
    )


def switch(
    sentence: Sentence, dictionary: Dictionary, words: Words, random: np.random.Generator
) -> Sentence:
    """With most labelled words put into another language. They alone keep their labels."""
    text, end, targets = "", 0, []
    for target in sorted(sentence.targets, key=lambda target: target.parts):
        sense = dictionary.senses.get(target.senses[0]) if target.senses else None
        listed = words.get(sense.meaning) if sense else None
        (start, stop), *more = target.parts
        if listed and not more and start >= end and random.random() < _SWITCHED:
            other = listed[random.integers(len(listed))]
            text, end = text + sentence.text[end:start] + other.word, stop
            targets.append(other.target(len(text) - len(other.word), len(text)))
    return replace(sentence, text=text + sentence.text[end:], targets=tuple(targets))


def _add_wordnet(dictionary: Dictionary, assets: Path, lang: str) -> tuple[Words, list[Sentence]]:
    rows = {meaning.id: row for row, meaning in enumerate(dictionary.meanings)}
    wordnet = join(word_lists(assets, lang).dictionaries)
    words: Words = defaultdict(list)
    examples: list[Sentence] = []
    for entry in wordnet.entries:
        synset = wordnet.synsets[entry.synset]
        if synset.link in rows and "%" not in entry.lemma:
            word = entry.lemma.replace("_", " ")
            word = word.title() if entry.capitalised else word
            row = rows[synset.link]
            sense = Listing.of(f"{lang}:{entry.lemma}", entry.pos, row, word, synset.definition)
            dictionary.senses[sense.key] = sense
            words[row] += [sense] * int(entry.frequency)
            examples += _uses(sense, synset.examples, lang)
    return words, examples


def _uses(sense: Listing, texts: Sequence[str], lang: str) -> Iterator[Sentence]:
    for text in texts:
        for word in re.finditer(r"\w+", text):
            if sense.word in (word[0], simplemma.lemmatize(word[0], lang)):
                yield Sentence(sense.lemma, 0, text, (sense.target(*word.span()),))
                break
