"""The file format: `model.json` describes a tree of parts, and `arrays.npz` holds their arrays.

Arrays are named by a digest of their content. So a model stores each once, and may borrow those
that a built-in model already has. Only the classes listed here and registered kernels are built.
"""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import catalogue
import numpy as np

from .. import registry
from ..errors import ConfigError, ModelError
from ..kernels.base import Kernel
from ..outputs import whole
from .catalogue import built_in_folder

FORMAT = "spacy-kernel-wsd"
VERSION = 1
DESCRIPTION, ARRAYS = "model.json", "arrays.npz"
MAX_BYTES = 8 << 30
_MAX_DESCRIPTION_BYTES = 64 << 20

_PART_MODULES = {
    "Ragged": "arrays",
    "Strings": "arrays",
    "Inventory": "inventory.table",
    "Morphology": "languages.english.morphology",
    "Analyser": "contexts.analyser",
    "FeatureTable": "contexts.features",
    "Vectors": "contexts.features",
    "Finder": "contexts.finder",
    "Lexicon": "contexts.lexicon",
    "Lookup": "languages.english.tagger",
    "Tagger": "languages.english.tagger",
    "DomainModel": "resources.domain_model",
    "Encoder": "resources.encoder",
    "SavedGlosses": "resources.saved_glosses",
    "Synonyms": "resources.synonyms",
    "Corrections": "model.corrections",
    "DenseWeights": "model.experts",
    "Experts": "model.experts",
    "SparseWeights": "model.experts",
    "SupportVectors": "model.experts",
    "Model": "model.model",
    "Overlap": "model.overlap",
    "Prior": "model.prior",
    "Shared": "model.shared",
}


def save(model: Any, folder: Path, compress: bool = False, borrow: str | None = None) -> None:
    """Write a model whole or not at all. `borrow` names a built-in model whose arrays to omit."""
    with whole(folder) as draft:
        draft.mkdir()
        with open(draft / ARRAYS, "wb") as file:
            description = _write(model, file, compress, borrow)
        (draft / DESCRIPTION).write_bytes(description)


def load(folder: Path, *route: str) -> Any:
    """Read a model, or only the part that a route of field names leads to."""
    with _reading(str(folder)), open(folder / ARRAYS, "rb") as arrays:
        with open(folder / DESCRIPTION, "rb") as description:
            return _read(description.read(_MAX_DESCRIPTION_BYTES), arrays, str(folder), route)


def to_bytes(model: Any) -> bytes:
    arrays = io.BytesIO()
    return _write(model, arrays, False, None) + arrays.getvalue()


def from_bytes(data: bytes) -> Any:
    with _reading("these bytes"):
        description, _, arrays = data.partition(b"\n")
        return _read(description, io.BytesIO(arrays), "these bytes", ())


def kernel_name(kernel: Kernel) -> str:
    """The registered name under which a kernel is saved."""
    for name, function in registry.kernels.get_all().items():
        if function is type(kernel) and is_dataclass(kernel):
            return name
    raise ConfigError(
        f"The kernel {type(kernel).__name__} could not be saved. Make it a dataclass, and register "
        'the class itself with @spacy_kernel_wsd.registry.kernels("a.name.v1").'
    )


def _write(model: Any, file: IO[bytes], compress: bool, borrow: str | None) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    parts: list[dict] = []
    numbers: dict[int, int] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            digest = hashlib.sha256(f"{value.dtype.str}{value.shape}".encode())
            digest.update(np.ascontiguousarray(value).data if value.size else b"")
            arrays[digest.hexdigest()[:20]] = value
            return {"array": digest.hexdigest()[:20]}
        if isinstance(value, Kernel):
            return {"kernel": kernel_name(value), "settings": asdict(value)}  # type: ignore
        if is_dataclass(value):
            if id(value) not in numbers:
                content = {each.name: encode(getattr(value, each.name)) for each in fields(value)}
                numbers[id(value)] = len(parts)
                parts.append({"type": type(value).__name__, "fields": content})
            return {"part": numbers[id(value)]}
        if isinstance(value, dict):
            return {"items": {key: encode(item) for key, item in value.items()}}
        return [encode(item) for item in value] if isinstance(value, list | tuple) else value

    root = encode(model)
    if unknown := {part["type"] for part in parts} - _PART_MODULES.keys():
        raise ConfigError(f"A model cannot store {sorted(unknown)}. Return one of its own parts.")
    if borrow:
        with zipfile.ZipFile(built_in_folder(borrow) / ARRAYS) as lender:
            for name in lender.namelist():
                arrays.pop(name.removesuffix(".npy"), None)
    content = {"borrows": borrow, "root": root, "parts": parts}
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            # A fixed date keeps the file the same from run to run.
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
            with archive.open(member, "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, np.ascontiguousarray(array), allow_pickle=False)
    header = {"format": FORMAT, "version": VERSION, "checksum": _checksum(content)}
    return json.dumps(header | content).encode() + b"\n"


def _read(description: bytes, file: IO[bytes], source: str, route: tuple[str, ...]) -> Any:
    content = json.loads(description)
    if content.pop("format") != FORMAT:
        raise ValueError("it is of another format")
    if (version := content.pop("version")) != VERSION:
        raise ModelError(
            f"The model in {source} has format version {version}, and this release reads version "
            f"{VERSION}. If it is newer, upgrade spacy-kernel-wsd."
        )
    if content.pop("checksum") != _checksum(content):
        raise ValueError(f"{DESCRIPTION} does not match its checksum")
    with ExitStack() as stack:
        lenders = [built_in_folder(content["borrows"]) / ARRAYS] if content["borrows"] else []
        archives = [stack.enter_context(zipfile.ZipFile(each)) for each in lenders]
        archives.append(stack.enter_context(zipfile.ZipFile(file)))
        if sum(member.file_size for member in archives[-1].infolist()) > MAX_BYTES:
            raise ModelError(f"The model in {source} is over the limit of {MAX_BYTES >> 30} GB.")
        node = content["root"]
        for name in route:
            node = (node.get("items") or content["parts"][node["part"]]["fields"])[name]
        return _decoder(content["parts"], archives, source)(node)


def _decoder(parts: list[dict], archives: list[zipfile.ZipFile], source: str) -> Callable:
    members = {name: archive for archive in archives for name in archive.namelist()}
    built: dict[str | int, Any] = {}

    def read_array(name: str) -> np.ndarray:
        if f"{name}.npy" not in members and len(archives) > 1:
            raise ModelError(
                f"The model in {source} was built for another release of spacy-kernel-wsd. "
                "Install both from the same release."
            )
        with members[f"{name}.npy"].open(f"{name}.npy") as stream:
            return np.lib.format.read_array(stream, allow_pickle=False)

    def build_part(number: int) -> Any:
        kind, content = parts[number]["type"], parts[number]["fields"]
        part = getattr(import_module(f"..{_PART_MODULES[kind]}", __package__), kind)
        return part(**{name: decode(value) for name, value in content.items()})

    def decode(node: Any) -> Any:
        if isinstance(node, list):
            return [decode(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "items" in node:
            return {key: decode(item) for key, item in node["items"].items()}
        if "kernel" in node:
            return _build_kernel(node["kernel"], node["settings"], source)
        key, build = (node["array"], read_array) if "array" in node else (node["part"], build_part)
        if key not in built:
            built[key] = build(key)
        return built[key]

    return decode


def _build_kernel(name: str, settings: dict, source: str) -> Kernel:
    try:
        return registry.kernels.get(name)(**settings)
    except catalogue.RegistryError:
        raise ModelError(
            f"The model in {source} uses the kernel {name!r}, which is not registered. "
            "Install or import the code that defines it."
        ) from None


def _checksum(content: dict) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        # Damage can surface as almost any error of json, zipfile, zlib or numpy.
        raise ModelError(
            f"The model in {source} is damaged or incomplete ({type(error).__name__}: {error}). "
            "Copy or install it again, or train it anew."
        ) from error
