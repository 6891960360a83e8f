"""The model `en`, as entry points announce it, and the word vectors."""

from pathlib import Path

WORDS = Path(__file__).parent / "words"


def english() -> Path:
    return Path(__file__).parent / "en"
