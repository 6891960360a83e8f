"""The maker of a table of synonyms."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...errors import ConfigError, DataError
from ...files.tables import read_rows
from ...model import storage
from ...model.catalogue import built_in_folder
from ...resources.synonyms import Synonyms
from .domains import Corpus


@dataclass(frozen=True)
class SynonymTable:
    path: str | None = None
    """A CSV, TSV or JSONL file with the columns `word` and `synset`. By default, WordNet."""

    def __call__(self, corpus: Corpus) -> Synonyms:
        lang = corpus.analyser.lang
        if self.path:
            memberships = list(_memberships(Path(self.path)))
            if not memberships:
                raise DataError.at(self.path, None, "has no rows. Add a word and a synset to each.")
            return Synonyms.build(memberships, lang)
        if lang != "en":
            raise ConfigError(
                f"WordNet's synonyms are English, but the language is {lang!r}. Set `path` to a "
                "table with the columns word and synset."
            )
        wordnet = storage.load(built_in_folder("en"), "inventory")
        lemmas = (wordnet.lemmas[word] for word in wordnet.sense_words.tolist())
        return Synonyms.build(zip(lemmas, map(str, wordnet.synsets.tolist()), strict=True), lang)


def _memberships(path: Path) -> Iterator[tuple[str, str]]:
    for row in read_rows(path, ("word", "synset")):
        if not (row.get("word") and row.get("synset")):
            raise DataError(
                f"{row.place}: lacks a word or a synset. Fill it in, or remove the row."
            )
        yield row.get("word"), row.get("synset")
