"""Inventories, texts and examples that are small enough to work out by hand."""

from dataclasses import replace

import spacy
from spacy.tokens import Doc

from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.inventory.entries import Entry, Synset
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.training.examples import gather_examples

ANALYSER = Analyser(bare_language("en"))
VOCAB = spacy.vocab.Vocab()


def inventory_of(*words):
    """One sense for each word, which is written as "take_off/VERB" and is its own key."""
    return Inventory.build([Entry(*word.split("/"), word, 0) for word in words], [Synset()], "en")


def bank_inventory(**synsets):
    """The noun "bank", with a sense for each keyword."""
    entries = [Entry("bank", "NOUN", key, row, key.istitle()) for row, key in enumerate(synsets)]
    return Inventory.build(entries, list(synsets.values()), "en")


def tagged(text):
    """A Doc from text such as "took/VBD/take off/RP". A lemma is optional."""
    parts = [word.split("/") for word in text.split()]
    words, tags = [each[0] for each in parts], [each[1] for each in parts]
    return Doc(VOCAB, words, tags=tags, lemmas=[[*each, each[0]][2] for each in parts])


def bank_examples(inventory, natural, illustrations=(), **parts):
    """From pairs of a text and the sense of its first "bank"."""
    rows = [*natural, *illustrations]
    starts = [text.lower().index("bank") for text, _ in rows]
    instances = [
        [Instance("", ((start, start + 4),), (sense,))]
        for start, (_, sense) in zip(starts, rows, strict=True)
    ]
    tokens = ANALYSER.read_texts(text for text, _ in rows)
    return replace(gather_examples(tokens, instances, inventory, ANALYSER, len(natural)), **parts)


def scores(component, examples):
    """A row for each example, and a column for each sense."""
    return sum(component.terms(examples.batch(slice(None))).values()).reshape(len(examples), -1)
