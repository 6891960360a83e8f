"""Any dictionary, by what its first bytes show."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..files.reading import opened
from .dictionary import Dictionary
from .elexis import HEADER, read_elexis
from .lmf import read_installed, read_lmf
from .omw import read_omw
from .senses_table import distinct_senses, read_senses, senses_from_rows
from .senseval import Definition
from .wiktextract import read_wiktextract

_START = 1 << 20
_LEXICON = re.compile(r"[\w.-]{2,}:[\w.+*-]+")
_LMF = re.compile(rb"[^<]{0,9}(<[?!][^>]*>\s*)*<(!DOCTYPE )?LexicalResource")
_OMW = re.compile(rb"(?m)^\d{8}-[nvasr]\t([\w-]+:)?(lemma|def|exe)\t")
_WIKTEXTRACT = re.compile(rb'(?m)^[^"\n]{0,9}\{.*?"senses": ?\[')


class Senses(NamedTuple):
    definitions: list[Definition]
    """From tables."""
    dictionaries: list[Dictionary]


def read_dictionaries(sources: Any, lang: str) -> Senses:
    """From a file or a lexicon's name, from several, or from a table's rows."""
    is_one = isinstance(sources, str | Path | Mapping)
    given: Iterable[Any] = [sources] if is_one else [] if sources is None else list(sources)
    names = [each for each in given if isinstance(each, str | Path)]
    rows = [each for each in given if not isinstance(each, str | Path)]
    has_rows = rows or not (names or sources is None)
    definitions, dictionaries = senses_from_rows(rows) if has_rows else [], []
    for path in dict.fromkeys(map(Path, names)):
        start = b""
        if path.is_file():
            with opened(path) as (file, _):
                start = file.read(_START)
        if not path.exists() and _LEXICON.fullmatch(str(path)):
            dictionaries += read_installed(str(path), lang)
        elif _LMF.match(start):
            dictionaries += read_lmf(path, lang)
        elif _OMW.search(start):
            dictionaries.append(read_omw(path, lang))
        elif HEADER in start[: len(HEADER) + 3]:
            dictionaries.append(read_elexis(path, lang))
        elif _WIKTEXTRACT.search(start):
            dictionaries.append(read_wiktextract(path, lang))
        else:
            definitions += read_senses(path)
    return Senses(
        distinct_senses("", definitions) if names[1:] and definitions else definitions, dictionaries
    )
