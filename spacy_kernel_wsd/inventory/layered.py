"""The inventories of a model and of those beneath it, seen as one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from .sense import Sense
from .table import Inventory


@dataclass(frozen=True)
class LayeredInventory:
    """A word or a key belongs to the top layer that has it."""

    layers: Sequence[Inventory]

    def __len__(self) -> int:
        return sum(map(len, self.layers))

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.layers)

    def __contains__(self, key: str) -> bool:
        return any(key in layer for layer in self.layers)

    def __getitem__(self, key: str) -> Sense:
        return next((layer for layer in self.layers if key in layer), self.layers[0])[key]

    def synset(self, id: str) -> list[Sense]:
        has = (layer for layer in reversed(self.layers) if layer.synset_row(id) >= 0)
        return next(has, self.layers[0]).synset(id)

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        return next(filter(None, (layer.senses(lemma, pos) for layer in self.layers)), [])
