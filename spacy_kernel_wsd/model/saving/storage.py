"""A model as a folder or as bytes: `model.json` lists its parts, and each part is a file."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from weakref import WeakValueDictionary
from zipfile import ZipFile, ZipInfo

import srsly

from ...arrays import require
from ...errors import ModelError
from ...outputs import whole
from ...parts import Part
from ..catalogue import mismatch, ready_folder
from . import version1
from .archive import Packed, open_archive, pack, read_part

FORMAT, VERSION = "spacy-kernel-wsd", 2
DESCRIPTION, NOTICE = "model.json", "NOTICE.model.txt"
_MAX_DESCRIPTION_BYTES = 64 << 20
_PART_FILE = re.compile(r"[\w-]*\.[0-9a-f]{16}\.npz")
# No other part depends on how these were trained, so any version of them will do.
_INTERCHANGEABLE = ("language", "finder", "model")

# Ready models that have a part in common share it in memory too.
_mapped: WeakValueDictionary[str, Part] = WeakValueDictionary()


def save(model: Part, folder: Path, borrow: Sequence[str] = ()) -> list[str]:
    """Replace the model in a folder, and leave its other files. Gives the packages that it needs.

    `borrow` names ready models whose parts to leave out.
    """
    packed, previous = pack(model), _files_in(folder)
    lenders = {version: name for name in borrow for version in _lent(name, packed)}
    description = _describe(packed)
    for version, entry in description["parts"].items():
        if version in lenders:
            description["parts"][version] = {"name": entry["name"], "from": lenders[version]}
            continue
        with whole(folder / entry["file"]) as draft, open(draft, "wb") as file:
            packed[version].write(file)
    notices = dict.fromkeys(each.part.notice for each in packed.values())
    # A longer notice may quote a shorter one in full.
    distinct = [each for each in notices if sum(each.strip() in other for other in notices) == 1]
    with whole(folder / NOTICE) as draft:
        draft.write_text("\n\n".join(distinct), encoding="utf8")
    # Files are named by their content, so until this moment the earlier model is still whole.
    with whole(folder / DESCRIPTION) as draft:
        srsly.write_json(draft, description)
    for name in previous - _files_in(folder):
        (folder / name).unlink(missing_ok=True)
    return description["requires"]


def _lent(lender: str, packed: dict[str, Packed]) -> list[str]:
    parts = _description(ready_folder(lender))["parts"]
    common = parts.keys() & list(packed)[:-1]
    # Components are lent only inside their model, since retraining changes them.
    whole_model = any(parts[key]["name"] == "model" for key in common)
    return [key for key in common if whole_model or not hasattr(packed[key].part, "check")]


def load(folder: Path, mapped: bool = False) -> Any:
    """Map only a ready model: a user's files may be overwritten or removed while it is in use."""
    with _reading(str(folder)):
        description = _description(folder)
        if description["version"] == 1:
            notice = next(filter(Path.exists, (folder / NOTICE, ready_folder("en") / NOTICE)))
            text = (folder / DESCRIPTION).read_bytes()
            return version1.read(text, folder / version1.ARRAYS, notice)
        return _assemble(description, lambda name: open(folder / name, "rb"), mapped)


def to_bytes(model: Part) -> bytes:
    packed, result = pack(model), io.BytesIO()
    description = _describe(packed)
    with ZipFile(result, "w") as archive:
        archive.writestr(ZipInfo(DESCRIPTION), srsly.json_dumps(description))
        for version, each in packed.items():
            each.write(file := io.BytesIO())
            archive.writestr(ZipInfo(description["parts"][version]["file"]), file.getbuffer())
    return result.getvalue()


def from_bytes(data: bytes) -> Any:
    with _reading("these bytes"):
        if data.startswith(b"{"):
            line, _, arrays = data.partition(b"\n")
            return version1.read(line, io.BytesIO(arrays), ready_folder("en") / NOTICE)
        archive = open_archive(io.BytesIO(data))
        description = _parse(archive.read(DESCRIPTION))
        return _assemble(description, lambda name: io.BytesIO(archive.read(name)), False)


def _describe(packed: dict[str, Packed]) -> dict[str, Any]:
    parts = {
        version: {"name": each.name, "file": f"{_slug(each.name)}.{version}.npz"}
        for version, each in packed.items()
    }
    requires = sorted({name for each in packed.values() for name in each.part.requires})
    header = {"format": FORMAT, "version": VERSION, "requires": requires}
    return header | {"root": list(packed)[-1], "parts": parts}


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name, flags=re.ASCII)[:40]


def _assemble(
    description: dict, open_file: Callable[[str], IO[bytes]], mapped: bool, root: str = ""
) -> Part:
    built: Any = _mapped if mapped else {}

    def part(version: str) -> Part:
        entry = description["parts"][version]
        if "from" in entry:
            return _borrowed(entry["from"], entry["name"], version)
        if (found := built.get(version)) is None:
            require(_PART_FILE.fullmatch(entry["file"]), "a part's file within the folder")
            with open_file(entry["file"]) as file:
                found = built[version] = read_part(file, version, part, mapped)
        return found

    return part(root or description["root"])


def _borrowed(lender: str, name: str, version: str) -> Part:
    folder = ready_folder(lender)
    description = _description(folder)
    if name in _INTERCHANGEABLE and description["version"] == VERSION:
        version = next(key for key, each in description["parts"].items() if each["name"] == name)
    if version not in description["parts"]:
        raise mismatch(lender)
    return _assemble(description, lambda name: open(folder / name, "rb"), True, version)


def _description(folder: Path) -> dict[str, Any]:
    with open(folder / DESCRIPTION, "rb") as file:
        return _parse(file.read(_MAX_DESCRIPTION_BYTES))


def _parse(text: bytes) -> dict[str, Any]:
    description: Any = srsly.json_loads(text)
    require(description["format"] == FORMAT, f"the format {FORMAT}")
    if description["version"] not in (1, VERSION):
        raise ModelError(
            f"The model has format version {description['version']}, and this release reads up to "
            f"version {VERSION}. If it is newer, upgrade spacy-kernel-wsd."
        )
    return description


def _files_in(folder: Path) -> set[str]:
    """The files of the model that a folder holds, which alone may be deleted."""
    if not (folder / DESCRIPTION).exists():
        return set()
    try:
        description = _description(folder)
        if description["version"] == 1:
            return {version1.ARRAYS}
        names = (entry.get("file", "") for entry in description["parts"].values())
        return set(filter(_PART_FILE.fullmatch, names))
    except (ValueError, KeyError, TypeError):
        if (folder / NOTICE).exists():
            return set()
        raise ModelError(
            f"{folder / DESCRIPTION} is not ours, and would be lost. Choose another folder."
        ) from None


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f"Cannot open the model in {source}. {error}") from None
    except Exception as error:
        # Damage can surface as almost any error of json, zipfile, zlib or numpy.
        raise ModelError(
            f"The model in {source} is damaged or incomplete ({type(error).__name__}: {error}). "
            "Copy or install it again, or train it anew."
        ) from error
