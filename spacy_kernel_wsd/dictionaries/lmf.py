"""Wordnets in WN-LMF, as files or as lexicons that the `wn` package has installed."""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import ConfigError, DataError
from ..files.reading import read_bytes
from ..inventory.entries import Synset, citation_form
from ..inventory.pos import open_class
from .dictionary import (
    Dictionary,
    count_dangling,
    is_language,
    link_to_wordnet,
    one_line,
    wrong_language,
)

_HYPERNYMS = "hypernym", "instance_hypernym"
_QUICK = 5_000_000


def read_lmf(path: Path, lang: str) -> list[Dictionary]:
    with TemporaryDirectory() as folder:
        # `wn` parses only plain files.
        (plain := Path(folder, "lexicon.xml")).write_bytes(read_bytes(path))
        return _read(plain, str(path), lang)


def read_installed(name: str, lang: str) -> list[Dictionary]:
    wn = _wn(name)
    # Asking would create a database where there is none.
    if not (lexicons := wn.config.database_path.exists() and wn.lexicons(lexicon=name)):
        cure = f"Check its name, or run: python -m wn download {name}"
        raise DataError(f"{name}: is neither a file nor a lexicon that wn has installed. {cure}")
    with TemporaryDirectory() as folder:
        wn.export(lexicons, plain := Path(folder, "lexicon.xml"))
        return _read(plain, name, lang)


def _wn(source: str) -> Any:
    try:
        import wn.lmf
    except ImportError:
        raise ConfigError(f"{source}: wordnets need the extra `wn`. Run: pip install wn") from None
    return wn


def _read(plain: Path, source: str, lang: str) -> list[Dictionary]:
    wn = _wn(source)
    bar = wn.util.ProgressBar if sys.stderr.isatty() and plain.stat().st_size > _QUICK else None
    try:
        lexicons = wn.lmf.load(plain, progress_handler=bar)["lexicons"]
        if any(each.get("extends") for each in lexicons):
            raise DataError("extends another lexicon. Give a whole one.")
        found = [_convert(each, source) for each in lexicons if is_language(each["language"], lang)]
    except DataError as error:
        raise DataError(f"{source}: {error}") from None
    except (wn.Error, AssertionError, KeyError, ValueError) as error:
        cause = str(error.__cause__ or error) or "an element lacks a part that it must have"
        line = re.search(r"line (\d+)", cause)
        problem = f"is not whole WN-LMF ({cause}). Mend it, or get it again."
        raise DataError.at(source, line and int(line[1]), problem) from None
    if not any(each.entries for each in found):
        raise wrong_language(source, {each["language"] for each in lexicons} - {lang}, lang)
    return found


def _convert(lexicon: Any, source: str) -> Dictionary:
    credits = (lexicon.get(each) for each in ("label", "version", "url", "license", "citation"))
    dictionary = Dictionary(lexicon["id"], lexicon["version"], ", ".join(filter(None, credits)))
    records = lexicon.get("synsets", [])
    rows, dangling = {each["id"]: row for row, each in enumerate(records)}, []
    words: list[list[str]] = [[] for _ in records]
    examples = [_texts(each, "examples") for each in records]
    for entry in lexicon.get("entries", ()):
        word = one_line(entry["lemma"]["writtenForm"])
        pos = open_class(entry["lemma"]["partOfSpeech"])
        for form in entry.get("forms", ()):
            dictionary.forms.append((form["writtenForm"], citation_form(word), pos))
        for sense in entry.get("senses", ()):
            if (row := rows.get(sense["synset"])) is None:
                dangling.append(sense["synset"])
                continue
            count = sum(max(each["value"], 0) for each in sense.get("counts", ()))
            dictionary.add(word, pos, sense["id"], row, count)
            words[row].append(word)
            examples[row] += _texts(sense, "examples")
    for row, record in enumerate(records):
        relations = record.get("relations", ())
        dangling += [each["target"] for each in relations if each["target"] not in rows]
        above = (rows.get(each["target"]) for each in relations if each["relType"] in _HYPERNYMS)
        ili = re.fullmatch(r"i(\d{1,9})", record["ili"])
        synset = Synset(
            *("; ".join(_texts(record, "definitions")), record["id"], words[row], examples[row]),
            supersense=record.get("lexfile") or "",
            # A synset without words has no sense to stand for it.
            hypernyms=[each for each in above if each is not None and words[each]],
            ili=int(ili[1]) if ili else 0,
        )
        dictionary.synsets.append(link_to_wordnet(synset, ili[0] if ili else ""))
    count_dangling(source, dangling)
    return dictionary


def _texts(record: Any, field: str) -> list[str]:
    return list(filter(None, (one_line(each["text"]) for each in record.get(field, ()))))
