"""Wiktionary as wiktextract writes it: a line of JSON for each word, class and etymology."""

from collections import Counter
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..errors import DataError
from ..files.decoding import decoded
from ..files.reading import opened
from ..files.records import Table
from ..files.rows import refuse_record
from ..inventory.entries import Synset, citation_form
from ..inventory.pos import open_class
from .dictionary import Dictionary, one_line, wrong_language

_NOTICE = "From Wiktionary, by its contributors, under CC BY-SA 4.0: https://www.wiktionary.org/"
_OTHER_CLASSES = {"name": "NOUN", "phrase": "", "prep_phrase": "", "proverb": ""}
_RARE = {"obsolete", "archaic", "rare"}
_RARE_FREQUENCY = 0.05
_NO_INFLECTION = {"table-tags", "inflection-template", "class", "auxiliary", "romanization"} | _RARE


def read_wiktextract(path: Path, lang: str) -> Dictionary:
    dictionary, codes = Dictionary("wiktionary", notice=_NOTICE), set()
    numbers: Counter[str] = Counter()
    with opened(path) as (file, _):
        rows = Table(str(path), ["word"], [], refuse_record).rows("jsonl", decoded(file, str(path)))
        for row in tqdm(rows, path.name, unit=" words", disable=None, leave=False, delay=1):
            try:
                codes.add(code := row.get("lang_code"))
                if code == lang:
                    _add_word(dictionary, row.cells, numbers)
            except DataError as error:
                raise DataError(f"{row.place}: {error}") from None
            except (AttributeError, KeyError, TypeError) as error:
                problem = f"is not an entry of wiktextract ({error!r}). Mend or remove it."
                raise DataError(f"{row.place}: {problem}") from None
    if not dictionary.entries:
        raise wrong_language(path, codes - {"", lang}, lang)
    return dictionary


def _add_word(dictionary: Dictionary, record: Any, numbers: Counter[str]) -> None:
    word, kind = one_line(record["word"]), record["pos"]
    if (pos := open_class(kind) or _OTHER_CLASSES.get(kind)) is None:
        return
    for each in record.get("forms") or ():
        form = one_line(each.get("form", ""))
        # Tables also hold dashes, and phrases such as "more common".
        is_word = form[:1].isalnum() and form.count(" ") == word.count(" ")
        if is_word and _NO_INFLECTION.isdisjoint(each.get("tags", ())):
            dictionary.forms.append((form, citation_form(word), pos))
    for sense in record.get("senses") or ():
        is_rare = not _RARE.isdisjoint(sense.get("tags") or ())
        if lemmas := sense.get("form_of") or sense.get("alt_of"):
            if not is_rare:
                dictionary.forms.append((word, citation_form(lemmas[0]["word"]), pos))
        elif glosses := sense.get("glosses"):
            numbers[name := f"{record['lang_code']}-{citation_form(word)}-{kind}"] += 1
            key = one_line(sense.get("id") or f"{name}-{numbers[name]}")
            examples = [x for x in sense.get("examples") or () if x.get("type") != "quotation"]
            synset = Synset(
                one_line(" ".join([] + glosses)),
                id=one_line(next(iter(sense.get("wikidata") or ()), "")),
                synonyms=_texts(sense.get("synonyms"), "word"),
                examples=_texts(examples, "text"),
            )
            frequency = _RARE_FREQUENCY if is_rare else 1
            dictionary.add(word, pos, key, len(dictionary.synsets), frequency)
            dictionary.synsets.append(synset)


def _texts(records: Any, field: str) -> tuple[str, ...]:
    return tuple(filter(None, (one_line(each.get(field, "")) for each in records or ())))
