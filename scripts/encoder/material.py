"""The sentences that the encoder learns from, and those that it is watched on."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import spacy
from spacy.lang.en import STOP_WORDS

from scripts.datasets.added_senses import read_added_senses
from scripts.datasets.glosstag import read_glosstag
from scripts.datasets.masc import reachable_keys, read_masc
from scripts.datasets.princeton import read_gloss_examples, split_semcor
from scripts.datasets.sentences import NAME, Sentence, shifted
from scripts.datasets.written import read_written
from scripts.encoder.dictionary import Dictionary
from spacy_kernel_wsd.contexts.labelled import Instance, LabelledText
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.corpora.semcor import read_semcor
from spacy_kernel_wsd.dictionaries.wordnet import read_morphology, read_wordnet
from spacy_kernel_wsd.languages.english.morphology import Morphology

# Held-out SemCor has too few rare senses, so every twentieth training document adds its own.
_RARE_EVERY = 20
_HELD_OUT_EVERY = 20
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+\b")


@dataclass(eq=False)
class Material:
    dictionary: Dictionary
    morphology: Morphology
    training: dict[str, list[Sentence]]
    """By source."""
    dev: dict[str, list[Sentence]]
    counts: Counter[str]
    """Of each key, in the part of SemCor that is trained on."""
    reachable: dict[tuple[str, str], set[str]]
    """The keys that MASC's labels can hold."""


def read_material(assets: Path, modern: Path | None) -> Material:
    """The public data and, if its folder is given, the project's own."""
    corpora, masc = assets / "nltk_data/corpora", assets / "masc/masc-noad.zip"
    wordnet = read_wordnet(corpora / "wordnet.zip")
    morphology = read_morphology(corpora / "wordnet.zip")
    added = read_added_senses(assets, modern / "senses" if modern else None, wordnet)
    dictionary = Dictionary.of(wordnet, added)

    documents, held_out = split_semcor(read_semcor(corpora / "semcor.zip", wordnet))
    spare = documents[::_RARE_EVERY]
    documents = [text for number, text in enumerate(documents) if number % _RARE_EVERY]
    counts = Counter(key for text in documents for each in text.instances for key in each.senses)

    glosses = [each for each in read_glosstag(assets / "glosstag", wordnet) if each.targets]
    plain = (
        Sentence(text.id.partition(".")[0], 1, text.text, text.instances)
        for text in read_gloss_examples(wordnet, morphology.bases)
    )
    # Where an example is among the tagged glosses, that copy wins: it has more labels.
    both = [*plain, *(each for each in glosses if each.number)]
    examples, unseen = hold_out({re.sub(r"\W", "", each.text): each for each in both}.values())

    training = {
        "semcor": list(sentences_of(with_names(text, dictionary) for text in documents)),
        "masc": list(read_masc(masc, wordnet, "train")),
        "definitions": [each for each in glosses if not each.number],
        "examples": examples,
    }
    dev = {"semcor": list(sentences_of(held_out)), "masc": list(read_masc(masc, wordnet, "dev"))}
    if (semeval := assets / "raganato/semeval2007.data.xml").exists():
        dev["semeval2007"] = list(sentences_of(read_labelled(semeval)))
    dev["rare semcor"] = _rare([*dev["semcor"], *sentences_of(spare)], dictionary, counts)
    dev["rare examples"] = _rare(unseen, dictionary, counts)
    if modern:
        written = read_written(modern / "sentences", dictionary.senses)
        training["written"], dev["written"] = hold_out(written)
    return Material(dictionary, morphology, training, dev, counts, reachable_keys(masc, wordnet))


def sentences_of(texts: Iterable[LabelledText]) -> Iterator[Sentence]:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for text in texts:
        for number, span in enumerate(nlp(text.text).sents):
            start, end = span.start_char, span.end_char
            inside = (x for x in text.instances if start <= x.parts[0][0] < x.parts[-1][1] <= end)
            yield Sentence(text.id, number, span.text, tuple(shifted(x, -start) for x in inside))


def with_names(text: LabelledText, dictionary: Dictionary) -> LabelledText:
    """Where every sense is tagged, a listed word with a capital and no tag is part of a name."""
    if not text.complete:
        return text
    tagged = {place for each in text.instances for part in each.parts for place in range(*part)}
    names = []
    for word in _CAPITALISED.finditer(text.text):
        lemma = word[0].lower()
        senses = dictionary.listings([lemma])
        if senses and word.start() not in tagged and lemma not in STOP_WORDS:
            # SemCor does not say whether the name is one that WordNet has.
            labels = NAME, *(sense.key for sense in senses if sense.capitalised)
            names.append(Instance(f"{text.id}@{word.start()}", (word.span(),), labels, lemma))
    return replace(text, instances=(*text.instances, *names))


def hold_out(sentences: Iterable[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Those to train on, and those of some documents, chosen by a hash of their ids."""
    parts: tuple[list[Sentence], list[Sentence]] = [], []
    for sentence in sentences:
        parts[zlib.crc32(sentence.doc.encode()) % _HELD_OUT_EVERY == 0].append(sentence)
    return parts


def _rare(sentences: list[Sentence], dictionary: Dictionary, counts: Counter) -> list[Sentence]:
    """With only the targets whose sense is not its word's first, and is never seen in SemCor."""

    def is_rare(target: Instance) -> bool:
        first = [sense.key for sense in dictionary.listings([target.lemma], target.pos)[:1]]
        return not any(counts[key] or key in first for key in target.senses)

    return [replace(each, targets=tuple(filter(is_rare, each.targets))) for each in sentences]
