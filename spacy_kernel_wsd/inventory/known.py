"""Finding an inventory by its name, which is all that a Sense or a Doc keeps of it."""

import threading
from typing import Any
from weakref import WeakValueDictionary

from .. import registry

WORDNET = "wordnet:3.0"
"""The inventory that others link to."""

_open: WeakValueDictionary[int, Any] = WeakValueDictionary()
_found: WeakValueDictionary[str, Any] = WeakValueDictionary()
_LOCK = threading.Lock()


def remember(inventory: Any) -> None:
    with _LOCK:
        _open[id(inventory)] = inventory


def ready_wordnet(lang: str) -> Any:
    """The inventory of a language's ready model."""
    return registry.inventories.get(WORDNET.partition(":")[0])(lang)


def find_inventory(name: str) -> Any:
    """One that is open, or else that of a ready model; None if there is neither.

    An inventory with additions, such as "wordnet:3.0+more", stands in for the one that it extends.
    """
    if (found := _found.get(name)) is not None:
        return found
    with _LOCK:
        for inventory in _open.values():
            if name in (inventory.name, inventory.name.partition("+")[0]):
                return _found.setdefault(name, inventory)
    ready = registry.inventories.get_entry_point(name.partition(":")[0])
    inventory = ready() if ready else None
    return inventory if inventory and inventory.name.startswith(name.partition("+")[0]) else None
