"""The papers' configs, with the data that they name. Paths are relative to the project."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.tokens import Doc

from spacy_kernel_wsd.training.fit import Recipe
from spacy_kernel_wsd.training.recipes import load_recipe
from spacy_kernel_wsd.training.sources import unlabeled_docs

from .tagged import tagged_docs

CONFIGS, ASSETS, CACHE = Path("configs/papers"), Path("assets"), Path("corpus/papers")


class Source(NamedTuple):
    path: Path
    pipeline: str
    key: Path | None = None

    def docs(self) -> list[Doc]:
        return tagged_docs(self.path, self.key, self.pipeline, CACHE)


@dataclass(frozen=True)
class Setup:
    lang: str
    recipe: Recipe
    train: Source
    test: Source | None
    """None to cross-validate on `train`."""
    unlabeled_path: str | None = None

    @classmethod
    def load(cls, name: str) -> "Setup":
        path = CONFIGS / f"{name}.cfg"
        recipe, config = load_recipe(path), spacy.util.load_config(path, interpolate=True)
        corpora, lang = config.get("corpora", {}), config["nlp"]["lang"]
        pipeline = corpora.get("train", {}).get("pipeline") or f"blank:{lang}"
        keys = {part: corpora.get(part, {}).get("key") for part in ("train", "dev")}
        train, test = (
            Source(Path(config["paths"][part]), pipeline, key and Path(key))
            for part, key in keys.items()
        )
        settings = config["initialize"]["components"]["kernel_wsd"]
        return cls(lang, recipe, train, test, settings.get("unlabeled"))

    @property
    def missing(self) -> list[str]:
        """The files and the spaCy pipeline that are not here."""
        files = [str(x.path) for x in (self.train, self.test) if x and not x.path.exists()]
        name = self.train.pipeline
        is_here = name.startswith("blank:") or spacy.util.is_package(name) or Path(name).exists()
        return files + [name] * (not is_here)

    @property
    def unlabeled(self) -> Callable[[], Iterable[Doc]]:
        return partial(unlabeled_docs, self.unlabeled_path, spacy.blank(self.lang))
