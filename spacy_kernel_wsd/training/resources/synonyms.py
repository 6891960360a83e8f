"""The maker of a table of synonyms."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import ConfigError, DataError
from ...files.tables import read_rows
from ...model.opening import wordnet
from ...resources.synonyms import Synonyms
from .domains import Corpus


@dataclass(frozen=True)
class SynonymTable:
    path: str | None = None
    """A CSV, TSV or JSONL file with the columns `word` and `synset`. By default, WordNet."""

    def __call__(self, corpus: Corpus) -> Synonyms:
        language = corpus.analyser.language
        if self.path:
            memberships = list(_memberships(Path(self.path)))
            if not memberships:
                raise DataError.at(self.path, None, "has no rows. Add a word and a synset to each.")
            return Synonyms.build(memberships, language)
        inventory = wordnet()
        if language.code != inventory.lang:
            raise ConfigError(
                f"WordNet's synonyms are English, but the language is {language.code!r}. Set "
                "`path` to a table with the columns word and synset."
            )
        lemmas = (inventory.lemmas[word] for word in inventory.sense_words.tolist())
        pairs = zip(lemmas, map(str, inventory.synsets.tolist()), strict=True)
        return replace(Synonyms.build(pairs, language), notice=inventory.notice)


def _memberships(path: Path) -> Iterator[tuple[str, str]]:
    for row in read_rows(path, ("word", "synset")):
        if not (row.get("word") and row.get("synset")):
            raise DataError(
                f"{row.place}: lacks a word or a synset. Fill it in, or remove the row."
            )
        yield row.get("word"), row.get("synset")
