"""The one agent file: safetensors, with a JSON header and a checksum in its metadata.

The arrays are written from where they lie and read through a memory map, so neither needs a second copy.
Windows cannot replace a file while it is mapped, so there they are read into memory. So are compressed arrays.
"""

import dataclasses
import json
import math
import struct
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xxhash
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from sparring.formats import compression, outputs
from sparring.formats.header import FORMAT, Header, from_json
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.memory import aligned
from sparring.util.text_input import unreadable

SUFFIX = ".safetensors"

_DTYPES = {"F64": "<f8", "F32": "<f4", "I64": "<i8", "U64": "<u8", "I32": "<i4", "I16": "<i2", "I8": "i1", "U8": "u1"}
_CODES = {np.dtype(dtype): code for code, dtype in _DTYPES.items()}
_PLAIN, _COMPRESSED = 1, 2  # The formats.
_LENGTH = struct.Struct("<Q")
_PAGE = 4096  # The arrays start on a page, so that mapped weights keep their layout in the cache.
_CHUNK = 4 << 20
_MAPS = sys.platform != "win32"


@dataclass(frozen=True)
class AgentFile:
    """A file whose structure and checksum have been verified."""

    path: Path
    header: Header
    checksum: str
    arrays: Mapping[str, NDArray[Any]]  # Mapped copy-on-write: changing one leaves the file alone.
    offsets: Mapping[str, int] | None  # None if the arrays were compressed.
    format: int

    def copy_into(self, name: str, target: NDArray[Any]) -> None:
        """Read an array into `target`, which has its shape and type, without keeping the file's pages as well."""
        if self.offsets is None:
            target.reshape(-1)[:] = self.arrays[name].reshape(-1)
            return
        try:
            with self.path.open("rb") as file:
                file.seek(self.offsets[name])
                for chunk in _chunks(target):
                    if file.readinto(chunk) != len(chunk):
                        raise damaged(self.path, tr("it was cut short"))
        except OSError as error:
            raise unreadable(self.path, error) from error

    def is_zero(self, name: str) -> bool:
        """Whether an array is all zeros, likewise without keeping the file's pages."""
        if self.offsets is None:
            return not self.arrays[name].any()
        start, size = self.offsets[name], self.arrays[name].nbytes
        try:
            return not any(
                np.fromfile(self.path, np.uint8, min(_CHUNK, size - done), offset=start + done).any()
                for done in range(0, size, _CHUNK)
            )
        except OSError as error:
            raise unreadable(self.path, error) from error


def damaged(path: Path, cause: str) -> FileError:
    return FileError(
        tr(
            "{path} is damaged or is not an agent file: {cause}. Use another copy, or train a new one.",
            path=path,
            cause=cause,
        )
    )


def save(
    path: Path, header: Header, arrays: Mapping[str, NDArray[Any]], last_check: Callable[[], None] = lambda: None
) -> str:
    """Write contiguous arrays and their header, and return the checksum. A failure leaves any previous file whole."""
    pieces, checksum = _laid_out({"format": _PLAIN, **dataclasses.asdict(header)}, arrays, _PAGE)
    with outputs.replacing(path, outputs.Kind.AGENT, last_check) as file:
        file.writelines(pieces)
    return checksum


def compressed(header: Header, arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """The content of a file whose arrays are compressed, without loss."""
    kinds = {name: {"dtype": _CODES[array.dtype], "shape": array.shape} for name, array in arrays.items()}
    packed = {name: compression.compress(array) for name, array in arrays.items()}
    description = {"format": _COMPRESSED, **dataclasses.asdict(header), "compressed": kinds}
    return b"".join(_laid_out(description, packed, _LENGTH.size)[0])


def _laid_out(
    description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]], boundary: int
) -> tuple[list[bytes | memoryview], str]:
    """The pieces of a file, and its checksum."""
    ordered = dict(sorted(arrays.items(), key=lambda item: -item[1].itemsize))
    index: dict[str, Any] = {}
    end = 0
    for name, array in ordered.items():
        index[name] = {"dtype": _CODES[array.dtype], "shape": array.shape, "data_offsets": [end, end + array.nbytes]}
        end += array.nbytes
    text = json.dumps(description, separators=(",", ":"))
    data = [chunk for array in ordered.values() for chunk in _chunks(array)]
    metadata = {"sparring": text, "checksum": _checksum(text, index, data)}
    front = json.dumps({"__metadata__": metadata, **index}).encode()
    front += b" " * (-(_LENGTH.size + len(front)) % boundary)
    return [_LENGTH.pack(len(front)) + front, *data], metadata["checksum"]


def claimed_checksum(path: Path) -> str | None:
    """Tells one save from another without reading the arrays. It is None for no file, and empty for a foreign one."""
    try:
        with safe_open(path, framework="numpy") as file:
            return str((file.metadata() or {}).get("checksum", ""))
    except (OSError, SafetensorError):
        return "" if path.exists() else None


def load(path: Path) -> AgentFile:
    """Open and verify an agent file."""
    try:
        with path.open("rb") as file:
            with safe_open(path, framework="numpy") as checked:  # This validates the offsets and shapes.
                metadata = checked.metadata() or {}
            return _read(path, file, metadata)
    except OSError as error:
        raise unreadable(path, error) from error
    except SafetensorError as error:
        raise damaged(path, tr("it is cut short, or is not in the safetensors format")) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(path, tr("its description cannot be read")) from error


def _read(path: Path, file: BinaryIO, metadata: dict[str, str]) -> AgentFile:
    if "sparring" not in metadata:
        raise damaged(path, tr("it holds tensors, but no Sparring agent"))
    description = json.loads(metadata["sparring"])
    if (version := from_json(int, description["format"])) > FORMAT:
        raise FileError(
            tr(
                "{path} has format {version}, from a newer version of Sparring. Upgrade to open it.",
                path=path,
                version=version,
            )
        )
    index = json.loads(file.read(_LENGTH.unpack(file.read(_LENGTH.size))[0]))
    del index["__metadata__"]
    offsets = {name: file.tell() + entry["data_offsets"][0] for name, entry in index.items()}
    if _checksum(metadata["sparring"], index, iter(lambda: file.read(_CHUNK), b"")) != metadata["checksum"]:
        raise damaged(path, tr("its checksum does not match"))
    header = from_json(Header, description)
    kinds = {name: (tuple(entry["shape"]), _DTYPES[entry["dtype"]]) for name, entry in index.items()}
    if version == _COMPRESSED:
        found = {}
        for name, (shape, dtype) in kinds.items():
            file.seek(offsets[name])
            data, kind = file.read(math.prod(shape) * np.dtype(dtype).itemsize), description["compressed"][name]
            found[name] = compression.expand(data, tuple(from_json(list[int], kind["shape"])), _DTYPES[kind["dtype"]])
        return AgentFile(path, header, metadata["checksum"], found, None, version)
    if _MAPS:
        whole = np.memmap(file, np.uint8, "c").view(np.ndarray)
        arrays = {name: np.ndarray(*kind, whole, offsets[name]) for name, kind in kinds.items()}
        return AgentFile(path, header, metadata["checksum"], arrays, offsets, version)
    arrays = {name: aligned(*kinds[name]) for name in kinds}
    read = AgentFile(path, header, metadata["checksum"], arrays, offsets, version)
    for name, array in arrays.items():
        read.copy_into(name, array)
    return read


def _checksum(text: str, index: Mapping[str, Any], data: Iterable[bytes | memoryview]) -> str:
    total = xxhash.xxh3_128((text + json.dumps(index, sort_keys=True)).encode())
    for chunk in data:
        total.update(chunk)
    return total.hexdigest()


def _chunks(array: NDArray[Any]) -> Iterator[memoryview]:
    raw = array.reshape(-1).view(np.uint8).data
    return (raw[start : start + _CHUNK] for start in range(0, len(raw), _CHUNK))
