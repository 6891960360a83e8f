"""The model `en`, as entry points announce it."""

from pathlib import Path


def english() -> Path:
    return Path(__file__).parent / "en"
