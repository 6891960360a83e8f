"""The maker of a table of synonyms."""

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
            return Synonyms.build(_memberships(Path(self.path)), language)
        inventory = wordnet()
        if language.code != inventory.lang:
            raise ConfigError(
                f"WordNet's synonyms are English, but the language is {language.code!r}. Set "
                "`path` to a table with the columns word and synset."
            )
        lemmas = (inventory.lemmas[word] for word in inventory.sense_words.tolist())
        pairs = zip(lemmas, map(str, inventory.synsets.tolist()), strict=True)
        return replace(Synonyms.build(pairs, language), notice=inventory.notice)


def _memberships(path: Path) -> list[tuple[str, str]]:
    if not (rows := read_rows(path, ("word", "synset"))):
        raise DataError.at(path, None, "has no rows. Add a word and a synset to each.")
    if bad := next((row for row in rows if not (row.get("word") and row.get("synset"))), None):
        raise DataError(f"{bad.place}: lacks a word or a synset. Fill it in, or remove the row.")
    return [(row.get("word"), row.get("synset")) for row in rows]
