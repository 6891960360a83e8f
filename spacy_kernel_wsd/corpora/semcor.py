"""SemCor, as NLTK distributes it, turned back into running text."""

import re
import zipfile
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from xml.etree import ElementTree

from ..contexts.labelled import Instance, LabelledText
from ..errors import DataError
from ..inventory.keys import canonical_key, key_word

NAME_MARK = ".name"
"""The end of the id of an instance that SemCor marks only as a name."""
_CLINGS_LEFT = re.compile(r"[.,;:!?)\]%]+|''|n't|'(?:s|d|m|re|ve|ll)?")
_CLINGS_RIGHT = {"``", "(", "[", "$"}


Names = Callable[[str, str], list[str]]


def read_semcor(
    path: Path, known: Container[str] | None = None, names: Names = lambda *_: []
) -> list[LabelledText]:
    """Read a zip or folder of tag files, keeping the sense keys that are in `known`, or all.

    A word whose keys are all unknown stays as an instance with no senses. Name placeholders
    are not senses of the word, so `names` says which keys a name of each kind has, if any.
    """
    try:
        texts = [_document(ElementTree.fromstring(xml), known, names) for xml in _tag_files(path)]
    except (OSError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise DataError.at(path, None, f"cannot read SemCor ({error}). Fetch it again.") from None
    if not texts:
        raise DataError.at(path, None, "no SemCor files (tagfiles/*.xml). Give NLTK's semcor.zip.")
    return texts


def _tag_files(path: Path) -> Iterator[bytes]:
    if path.is_dir():
        yield from (file.read_bytes() for file in sorted(path.glob("**/tagfiles/*.xml")))
        return
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if re.search(r"tagfiles/.*\.xml$", name))
        yield from map(archive.read, sorted(names))


def _document(
    root: ElementTree.Element, known: Container[str] | None, names: Names
) -> LabelledText:
    name = next((context.get("filename", "") for context in root.iter("context")), "")
    text, clings = "", True
    instances: list[Instance] = []
    for element in root.iter():
        if element.tag not in ("wf", "punc") or not element.text:
            continue
        word = element.text.replace("_", " ")
        if not clings and not _CLINGS_LEFT.fullmatch(word):
            text += " "
        clings = word in _CLINGS_RIGHT
        start = len(text)
        text += '"' if word in ("``", "''") else word
        if is_name := "pn" in element.attrib:
            keys = names(word, element.attrib["pn"])
        else:
            lexsns = filter(None, element.get("lexsn", "").split(";"))
            keys = [canonical_key(f"{element.get('lemma')}%{lexsn}") for lexsn in lexsns]
        if keys:
            senses = tuple(key for key in keys if known is None or is_name or key in known)
            lemma, pos = key_word((senses or keys)[0])
            parts = ((start, len(text)),)
            instances.append(
                Instance(f"{name}.{len(instances)}{NAME_MARK * is_name}", parts, senses, lemma, pos)
            )
    # The verbs-only files leave their other words waiting for a tag.
    waiting = sum(word.get("cmd") == "tag" for word in root.iter("wf"))
    return LabelledText(name, text, tuple(instances), complete=waiting < len(instances) / 2)
