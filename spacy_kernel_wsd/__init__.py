"""Word sense disambiguation for spaCy."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .training.entry import train

__all__ = ["train"]


def __getattr__(name: str) -> Any:
    # Every spaCy pipeline imports this package, so training is imported only when asked for.
    if name != "train":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .training.entry import train

    return train
