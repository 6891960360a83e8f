"""The inventories of a model and of those beneath it, seen as one, with or without added senses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from .keys import canonical_key
from .sense import Sense
from .table import Inventory


@dataclass(frozen=True)
class LayeredInventory:
    """A word or a key belongs to the top layer that has it."""

    layers: Sequence[Inventory]
    with_added: bool = True

    def __getattr__(self, name: str) -> Any:
        """The top layer's `id`, `version`, `lang` and the like."""
        if name.startswith("_") or name == "layers":
            raise AttributeError(name)
        return getattr(self.layers[0], name)

    def __len__(self) -> int:
        return sum(int((~self._hidden(layer)).sum()) for layer in self.layers)

    def __iter__(self) -> Iterator[str]:
        for layer in self.layers:
            yield from compress(layer, ~self._hidden(layer))

    def __contains__(self, key: Any) -> bool:
        return any(key in layer and self._shows(layer, key) for layer in self.layers)

    def __getitem__(self, key: str) -> Sense:
        return next((layer for layer in self.layers if key in layer), self.layers[0])[key]

    def synset(self, id: str) -> list[Sense]:
        has = (layer for layer in reversed(self.layers) if layer.synset_row(id) >= 0)
        layer = next(has, self.layers[0])
        return [sense for sense in layer.synset(id) if self._shows(layer, sense.key)]

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        found = (
            [sense for sense in layer.senses(lemma, pos) if self._shows(layer, sense.key)]
            for layer in self.layers
        )
        return next(filter(None, found), [])

    def _shows(self, layer: Inventory, key: str) -> bool:
        return not self._hidden(layer)[layer.rows_by_key[canonical_key(key)]]

    def _hidden(self, layer: Inventory) -> Any:
        return layer.nones if self.with_added else layer.added
