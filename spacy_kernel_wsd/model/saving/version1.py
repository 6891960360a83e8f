"""Opens format version 1: a tree of parts in `model.json`, and all their arrays in one zip."""

import hashlib
import json
import re
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from ...arrays import Strings, require
from ...contexts.tokens import OPENS
from ...errors import ModelError
from ...inventory.keys import key_word, wordnet_ilis
from ...inventory.known import WORDNET, find_inventory
from ...inventory.table import OWN
from ...parts import digest
from ..catalogue import mismatch
from ..components.prior import CAPITALISATIONS
from . import schema
from .archive import open_archive, read_array

ARRAYS = "arrays.npz"
_FINDER_TEMPLATES = """kind, kind routes tag, kind tag last_tag, kind routes fits classes,
kind tag before_tag, kind last_tag after_tag, kind tag casing shape opens,
kind casing shape before_shape after_shape, kind tag before, kind last_tag after,
kind fits ending, kind end after_tag, kind end last_tag, kind gap_tag last_tag,
kind gap_tag gap_end_tag after_tag, kind tag verb_tag verb_gap,
word split, word split tag, word form, word split last_tag, word split after_tag,
word split after, word before_tag, word before, word shape opens, word verb_tag verb_gap,
word verb_tag after_tag"""


def read(text: bytes, arrays: Path | IO[bytes], notice_file: Path) -> Any:
    """Version 1 kept no notices. Only English models can hold what that file's notice covers."""
    description = json.loads(text)
    content = {key: description[key] for key in ("borrows", "root", "parts")}
    checksum = hashlib.sha256(json.dumps(content).encode()).hexdigest()
    require(checksum == description["checksum"], "model.json to match its checksum")
    if content["borrows"]:
        # Only the files of a shipped model did, never those that a user saved.
        raise mismatch(content["borrows"])
    parts = content["parts"]
    lang = next((part["fields"]["lang"] for part in parts if part["type"] == "Analyser"), "")
    notice = notice_file.read_text(encoding="utf8") if lang == "en" else ""
    with open_archive(arrays) as archive:
        needed = {f"{name}.npy" for name in re.findall(r'"array": "(\w+)"', text.decode())}
        # Unpacking is most of the wait, and zlib lets other threads run.
        with ThreadPoolExecutor(4) as pool:
            reading = {name: pool.submit(read_array, archive, name) for name in needed}

        @cache
        def built(kind: str, key: Any) -> Any:
            if kind == "part":
                fields = schema.decode({"items": parts[key]["fields"]}, fetch)
                return _upgraded(parts[key]["type"], fields, lang, notice)
            return reading[f"{key}.npy"].result()

        def fetch(node: dict) -> Any:
            return built(*node.copy().popitem())

        return fetch(content["root"])


def _upgraded(kind: str, fields: dict[str, Any], lang: str, notice: str) -> Any:
    if kind == "Strings":
        return _Deflated(fields["data"], fields["count"])
    if kind == "SavedGlosses":
        return None
    if kind == "Analyser":
        english = {name: fields[name] for name in ("morphology", "tagger")}
        rules = (
            ("english", english)
            if lang == "en"
            else ("generic", {"code": lang, "stem": fields["stem"]})
        )
        return schema.build("language", {"rules": schema.build(*rules)}, notice)
    if kind == "Inventory":
        fields |= _identity(fields.pop("name"), fields) | {"lang": lang}
        fields["added"] = np.zeros(len(fields["synsets"]), bool)
        fields["frequencies"] = np.zeros(len(fields["synsets"]), np.float32)
    if kind == "Finder":
        fields |= {
            "kinds": np.zeros_like(fields["casing"]),
            "corrected": False,
            "templates": _FINDER_TEMPLATES.split(","),
        }
    if kind == "Prior":
        # It knew three cases: no capital, a capital, and a capital that opens a sentence.
        cases, capital, _ = np.indices(CAPITALISATIONS)
        fields["capitals"] = fields["capitals"][capital * (1 + (cases & OPENS > 0))]
    if kind == "Model":
        fields["language"] = fields.pop("analyser")
    if "resources" in fields:
        fields["resources"] = {name: each for name, each in fields["resources"].items() if each}
    return schema.build(re.sub(r"(?<=.)(?=[A-Z])", "_", kind).lower(), fields, notice)


def _identity(name: str, fields: dict[str, Any]) -> dict[str, Any]:
    """An inventory had only a name. A user's sense was WordNet's if key and definition were."""
    size, keys, definitions = len(fields["hypernyms"]), fields["keys"], fields["definitions"]
    links, ilis = [""] * size, np.zeros(size, np.int32)
    id, _, version = name.lower().partition(" ")
    if f"{id}:{version}" == WORDNET and size == len(wordnet_ilis()):
        ilis = wordnet_ilis()
    else:
        id, version = OWN if name == "own senses" else id, digest(keys.data, definitions.data)
        for key, synset in zip(keys, fields["synsets"].tolist(), strict=True):
            if id == OWN and key_word(key)[1] and key in (wordnet := find_inventory(WORDNET)):
                same = definitions[synset] in ("", wordnet[key].definition)
                links[synset] = (same and wordnet[key].synset_id) or ""
    return {"id": id, "version": version, "links": Strings.of(links), "ilis": ilis}


class _Deflated(Strings):
    """Compressed until first use, or opening a model would unpack all that tagging never reads."""

    def __init__(self, packed: np.ndarray, count: int) -> None:
        self.__dict__.update(packed=packed, count=count)

    @cached_property
    def data(self) -> np.ndarray:  # type: ignore[override]
        try:
            return np.frombuffer(zlib.decompress(self.__dict__["packed"]), np.uint8)
        except zlib.error as error:
            raise ModelError(f"The model is damaged ({error}). Copy or install it again.") from None
