"""One part as a file: an uncompressed zip of its description, its notice and its `.npy` arrays."""

import json
import math
import mmap
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

from ...arrays import require
from ...errors import ModelError
from ...parts import Part, digest
from . import schema

MAX_BYTES = 8 << 30
_DESCRIPTION, _NOTICE = "part.json", "NOTICE"
_ALIGNMENT = 64
# A member's header is its name, our padding, and these bytes: its own, ZIP64's and the padding's.
_HEADER_BYTES = 30 + 20 + 4
_PADDING_FIELD = 0xD935


@dataclass(frozen=True)
class Packed:
    """A part that is ready to be written. Its version is a digest of all its content."""

    name: str
    part: Part
    description: bytes
    arrays: dict[str, np.ndarray]

    @property
    def version(self) -> str:
        return digest(self.description, self.part.notice.encode())

    def write(self, file: IO[bytes]) -> None:
        # `ZipInfo` has a fixed date, which keeps the file the same from run to run.
        with ZipFile(file, "w") as archive:
            archive.writestr(ZipInfo(_DESCRIPTION), self.description)
            archive.writestr(ZipInfo(_NOTICE), self.part.notice)
            for name, array in self.arrays.items():
                member = ZipInfo(name)
                padding = -(file.tell() + _HEADER_BYTES + len(name)) % _ALIGNMENT
                member.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
                with archive.open(member, "w", force_zip64=True) as stream:
                    npy.write_array(stream, array, allow_pickle=False)


def pack(root: Part) -> dict[str, Packed]:
    """By version, all the parts that `root` holds, and last itself."""
    packed: dict[str, Packed] = {}

    def add(part: Part, name: str) -> str:
        arrays = {}

        def refer(value: Any, name: str) -> dict:
            if isinstance(value, Part):
                return {"part": add(value, name)}
            array = np.ascontiguousarray(value)
            content = f"{array.dtype.str}{array.shape}".encode(), array.data if array.size else b""
            arrays[member := f"{digest(*content)}.npy"] = array
            return {"array": member}

        # srsly would round the weights.
        each = Packed(name, part, json.dumps(schema.encode(part, refer)).encode(), arrays)
        return packed.setdefault(each.version, each).version

    add(root, "model")
    return packed


def read_part(file: IO[bytes], version: str, other: Callable[[str], Part], mapped: bool) -> Part:
    """`other` gives a part by its version. If `mapped`, arrays stay in the file until written."""
    with open_archive(file) as archive:
        description, notice = archive.read(_DESCRIPTION), archive.read(_NOTICE)
        require(digest(description, notice) == version, f"the part with version {version}")
        # Read, not mapped, so that only the pages that tagging touches count as its memory.
        require(not mapped or archive.testzip() is None, "arrays that match their checksums")
        # A read-only array would make numba compile each function again.
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY) if mapped else None

        def fetch(node: dict) -> Any:
            if "part" in node:
                return other(node["part"])
            member = archive.getinfo(node["array"])
            if memory and member.compress_type == ZIP_STORED:
                return _map_array(memory, member)
            return read_array(archive, member.filename)

        return schema.decode(json.loads(description), fetch, notice=notice.decode())


def open_archive(file: Any) -> ZipFile:
    archive = ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ModelError(f"The model has a file that is over the limit of {MAX_BYTES >> 30} GB.")
    return archive


def read_array(archive: ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as stream:
        return npy.read_array(stream, allow_pickle=False)


def _map_array(memory: Any, member: ZipInfo) -> np.ndarray:
    start = memory.find(npy.MAGIC_PREFIX, member.header_offset + 30)
    memory.seek(start + npy.MAGIC_LEN)
    shape, _, dtype = npy.read_array_header_1_0(memory)
    return np.frombuffer(memory, dtype, math.prod(shape), memory.tell()).reshape(shape)
