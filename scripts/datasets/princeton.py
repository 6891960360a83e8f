"""What the shipped models take from SemCor and from WordNet's example sentences."""

from collections.abc import Iterator

from spacy_kernel_wsd.contexts.labelled import LabelledText
from spacy_kernel_wsd.corpora.gloss_examples import Bases, synset_examples
from spacy_kernel_wsd.inventory.table import Inventory

_HELD_OUT_EVERY = 15


def split_semcor(texts: list[LabelledText]) -> tuple[list[LabelledText], list[LabelledText]]:
    """The training documents, and fully tagged ones from across the genres to hold out."""
    held_out = [text for text in texts if text.complete][_HELD_OUT_EVERY // 2 :: _HELD_OUT_EVERY]
    names = {text.id for text in held_out}
    return [text for text in texts if text.id not in names], held_out


def read_gloss_examples(inventory: Inventory, bases: Bases) -> Iterator[LabelledText]:
    for synset in range(len(inventory.hypernyms)):
        yield from synset_examples(inventory, synset, bases)
