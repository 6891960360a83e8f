"""Written dictionary entries as material. They teach the encoder dictionaries that are not WordNet.

Their senses join the dictionary under lemmas that no English word has, such as `es=banco`.
"""

from dataclasses import replace
from pathlib import Path

from scripts.datasets.entries import read_entries
from scripts.datasets.sentences import Sentence
from scripts.encoder.dictionary import Listing, Meaning
from scripts.encoder.material import Material, hold_out


def with_entries(material: Material, folder: Path, source: str = "entries") -> Material:
    """A word's sentences are one document, so that whole words are held out."""
    dictionary, sentences = material.dictionary.copy(), []
    for each in read_entries(folder):
        row = len(dictionary.meanings)
        sense = Listing.of(f"{each.file}={each.word}", each.pos, row, each.word, each.definition)
        dictionary.meanings.append(Meaning(sense.key, [each.word], each.definition))
        dictionary.senses[sense.key] = sense
        sentences += [Sentence(sense.lemma, 0, x, (sense.target(*at),)) for x, *at in each.uses]
    training, dev = dict(material.training), dict(material.dev)
    training[source], dev[source] = hold_out(sentences)
    return replace(material, dictionary=dictionary, training=training, dev=dev)
