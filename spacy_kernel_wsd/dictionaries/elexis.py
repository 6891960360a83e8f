"""The sense inventories of ELEXIS-WSD: a lemma, a part of speech, an id and a definition."""

from pathlib import Path

from ..errors import DataError
from ..files.reading import LINE_END, read_text
from ..inventory.entries import Synset
from ..inventory.pos import open_class
from .dictionary import Dictionary, one_line

HEADER = b"lemma\tupos\tsense_id\tdefinition"


def read_elexis(path: Path, lang: str) -> Dictionary:
    dictionary = Dictionary(f"elexis-{lang}")
    # Not CSV: a definition may begin with a quotation mark.
    for number, line in enumerate(LINE_END.split(read_text(path))[1:], 2):
        word, pos, key, definition = map(one_line, f"{line}\t\t\t".split("\t", 3))
        if word and key:
            dictionary.add(word, open_class(pos), key, len(dictionary.synsets))
            dictionary.synsets.append(Synset(definition))
        elif line.strip():
            raise DataError.at(path, number, "needs a lemma and a sense_id. Mend or remove it.")
    if not dictionary.entries:
        raise DataError.at(path, None, "has no senses. Get it again.")
    return dictionary
