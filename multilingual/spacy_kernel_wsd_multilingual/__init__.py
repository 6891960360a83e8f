"""The files of spacy-kernel-wsd's multilingual encoder and its models, for entry points."""

from functools import partial
from pathlib import Path
from types import SimpleNamespace

_MODELS = (Path(__file__).parent / "models").iterdir()
folders = SimpleNamespace(**{each.name: partial(Path, each) for each in _MODELS})
