"""The Open Multilingual Wordnet's `.tab` files: words and definitions for WordNet 3.0's synsets."""

import re
from collections import defaultdict
from pathlib import Path

from ..errors import DataError
from ..files.reading import LINE_END, read_text
from ..inventory.entries import Synset, citation_form
from ..inventory.keys import canonical_synset_id
from ..inventory.pos import open_class
from .dictionary import (
    Dictionary,
    count_dangling,
    distinct_spellings,
    is_language,
    link_to_wordnet,
    one_line,
    wrong_language,
)

# MultiWordNet's marks for a meaning that has no word, and what is left of web pages.
_NO_WORD = re.compile(r"(PSEUDO)?GAP!|&lt;.*")
_MARKUP = re.compile(r"\[\[|\]\]|(?<=.)\([^()]*\)$")
# The Chinese wordnet parts a stem from its particle with a plus.
_PARTICLE = re.compile(r"(?<=[\u4e00-\u9fff])\+")


def read_omw(path: Path, lang: str) -> Dictionary:
    lines = LINE_END.split(read_text(path))
    header = lines[0].lstrip("# ").split("\t") if lines[0].startswith("#") else []
    codes = set(header[1:2])
    synsets: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        address, *cells = map(one_line, line.rstrip().split("\t"))
        if len(cells) < 2 or "-" not in (id := canonical_synset_id(address) or ""):
            problem = "is not a synset, a type and a value with tabs between. Mend or remove it."
            raise DataError.at(path, number, problem)
        code, _, kind = cells[0].rpartition(":")
        if kind in ("lemma", "def", "exe"):
            synsets[id][kind].append(cells[-1])
            codes.add(code)
    codes.discard("")
    # The OMW keeps each wordnet's terms beside it.
    file = path.with_name("LICENSE")
    terms = read_text(file, "cp1252") if header and file.is_file() else ""
    dictionary = Dictionary(f"omw-{lang}", notice=f"{', '.join(header)}\n\n{terms}".strip())
    for id, values in sorted(synsets.items()):
        listed = [word for word in values["lemma"] if not _NO_WORD.fullmatch(word)]
        pieces = [_PARTICLE.split(one_line(_MARKUP.sub("", word)) or word) for word in listed]
        words, pos = distinct_spellings(["".join(each) for each in pieces]), open_class(id[-1])
        synset = link_to_wordnet(Synset("; ".join(values["def"]), id, words, values["exe"]), id)
        for word in words:
            key = f"{citation_form(word)}-{synset.link or id}"
            dictionary.add(word, pos, key, len(dictionary.synsets), 1)
        dictionary.forms += [(each[0], "".join(each), pos) for each in pieces if each[1:]]
        dictionary.synsets.append(synset)
    if not dictionary.entries or codes and not any(is_language(code, lang) for code in codes):
        raise wrong_language(path, codes, lang)
    count_dangling(path, [each.id for each in dictionary.synsets if not each.link])
    return dictionary
