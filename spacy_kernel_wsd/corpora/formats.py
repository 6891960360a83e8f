"""Recognising a file of labelled data, and finding its key."""

import io
import logging
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from ..contexts.labelled import LabelledText
from ..errors import DataError
from ..files.markup import opening_tags
from ..files.reading import check_size, plain_name, read_bytes, refuse
from . import conllu
from .doc_bins import read_doc_bin
from .examples import read_examples
from .gloss_examples import Bases
from .semcor import read_semcor
from .senseval.all_words import read_all_words
from .senseval.keys import apply_key, key_line
from .senseval.lexical_sample import read_lexical_sample

_log = logging.getLogger(__name__)
_START = 1 << 16
_ZIP, _ZLIB = b"PK\x03\x04", b"\x78\x9c"


def read_labelled(
    path: Path | str, key: Path | str | None = None, bases: Bases | None = None
) -> list[LabelledText]:
    """Read labelled data in any format that we know. No two instances share an id.

    `key` overrides the labels inside; data with neither takes a key that lies beside it.
    `bases` is for users' examples.
    """
    path = Path(path)
    texts = _read(path, bases)
    instances = [instance for text in texts for instance in text.instances]
    firsts = {each.id: each for each in reversed(instances)}
    refuse(
        f"{each.place or path}: the id {each.id!r} is used at {first.place or path} too."
        " Give each instance its own."
        for each in instances
        if (first := firsts[each.id]) is not each
    )
    if key is None and not any(each.senses for each in instances) and (key := find_key(path)):
        _log.info("Using the key %s.", key)
    return texts if key is None else apply_key(texts, Path(key))


def find_key(path: Path) -> Path | None:
    """The key that lies beside a data file under one of the usual names."""
    stem = plain_name(path).stem.removesuffix(".data")
    names = [f"{plain_name(path)}.key", f"{stem}.gold.key.txt", f"{stem}.key", f"{stem}.key.txt"]
    names.append(f"{stem}.wnids.gold.key.txt")
    if stem == "english-all-words":
        names.append("EnglishAW.test.key")
    if "test" in path.name:
        # Senseval-2's name. Its ids may be the training file's too, so it is for tests alone.
        names.append("key")
    keys = [path.parent / (name + end) for name in names for end in ("", ".gz", ".bz2", ".xz")]
    return next(filter(Path.is_file, keys), None)


def format_answers(path: Path, texts: list[LabelledText], senses: Mapping[str, str]) -> str:
    """A key with the senses of some instances, laid out as the scorer of that data wants it."""
    # Senseval's own all-words task names the text, where its lexical samples name the item.
    names_text = path.is_file() and "head" in opening_tags(path)
    return "".join(
        key_line(each.item or (text.id if names_text else ""), each.id, senses[each.id])
        for text in texts
        for each in text.instances
        if each.id in senses
    )


def _read(path: Path, bases: Bases | None) -> list[LabelledText]:
    if path.is_dir():
        return _read_folder(path)
    magic = read_bytes(path, 4)
    if magic == _ZIP:
        return _read_zip(path, bases)
    if magic.startswith(_ZLIB) or path.suffix == ".spacy":
        return read_doc_bin(path)
    if conllu.OPENING.search(read_bytes(path, _START)):
        return conllu.read_conllu(path)
    names = opening_tags(path)
    if "lexelt" in names:
        return read_lexical_sample(path)
    if "text" in names:
        return read_all_words(path)
    if names:
        cure = "Give a lexical sample (<lexelt>), all-words XML (<text>), or SemCor's folder."
        raise DataError.at(path, None, f"is markup of an unknown kind. {cure}")
    return read_examples(path, bases)


def _read_folder(path: Path) -> list[LabelledText]:
    if samples := sorted(path.glob("*.pos")):
        return [text for file in samples for text in read_lexical_sample(file)]
    if doc_bins := sorted(path.glob("*.spacy")):
        return [text for file in doc_bins for text in read_doc_bin(file)]
    if any(path.glob("**/tagfiles")):
        return read_semcor(path)
    raise DataError.at(path, None, "holds no SemCor, .pos or .spacy files. Give one data file.")


def _read_zip(path: Path, bases: Bases | None) -> list[LabelledText]:
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            archive.filename = str(path)
            check_size(path, sum(member.file_size for member in archive.infolist()))
            names = sorted(archive.namelist())
            if any("tagfiles/" in name for name in names):
                return read_semcor(path)
            if samples := [zipfile.Path(archive, name) for name in names if name.endswith(".pos")]:
                return [text for file in samples for text in read_lexical_sample(file)]
    except DataError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise DataError.at(path, None, f"is a damaged zip ({error}). Fetch it again.") from None
    if {"[Content_Types].xml", "mimetype"} & set(names):
        return read_examples(path, bases)
    raise DataError.at(path, None, "is a zip, but no workbook, SemCor or senseval.zip. Unpack it.")
