"""The files of spacy-kernel-wsd's `en_contextual` model."""

from pathlib import Path


def folder() -> Path:
    return Path(__file__).parent / "model"
