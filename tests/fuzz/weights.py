"""Targets for files of weights: TDL2048+'s, agent files, and compact ones."""

import contextlib
import dataclasses
import functools
import io
import json
import struct
from pathlib import Path

import numpy as np
from fuzz.common import chosen, game_named, never_refused, saved
from support import DATA

import sparring
from sparring.cli import info
from sparring.formats import agent_file, compression
from sparring.games.tiles import tdl
from sparring.games.tiles.training import exchange
from sparring.runs import compaction

_CODES = {np.dtype(kind): code for code, kind in agent_file._DTYPES.items()}
_TO_COMPACT = "mlp", "ntuple", "ntuple-tiles", "ntuple-tiles-hashed", "ntuple-tiles-pruned", "rave"


def weights(data):
    path = saved("given.w", data)
    tables = [(cells, np.array(values)) for cells, values in tdl.read(path)]
    settings, imported = exchange.imported(path)
    with never_refused():
        tdl.write(Path("written.w"), len(tables), tables)
        again, same = exchange.imported(Path("written.w"))
        assert again == settings
        assert np.array_equal(imported, same)


def weight_seeds():
    def table(sign, digits, kind, blocks):
        block = struct.pack("<HQ", np.dtype(kind).itemsize, 16**digits) + np.arange(16**digits, dtype=kind).tobytes()
        return struct.pack("<BIHH", 4, sign, digits, 0) + block * blocks + b"\0\0"

    return [
        struct.pack("<BI", 0, 2) + table(0x5, 1, "<f4", 1) + table(0x0, 1, "<f8", 3),
        b"w" + struct.pack("<BI", 0, 1) + table(0x01, 2, "<f2", 1),
    ]


@functools.cache
def _samples(folder):
    expected = json.loads((DATA / folder / "expected.json").read_text("utf-8"))["agents"]
    return [(agent_file.load(DATA / folder / name), facts) for name, facts in expected.items()]


def _forged(arrays, text, damage):
    """A file with any description, and a checksum that holds. Each three bytes of `damage` change one of an array."""
    index, end = {}, 0
    for name, array in sorted(arrays.items(), key=lambda item: -item[1].itemsize):
        index[name] = {"dtype": _CODES[array.dtype], "shape": array.shape, "data_offsets": [end, end + array.nbytes]}
        end += array.nbytes
    content = bytearray(b"".join(arrays[name].tobytes() for name in index))
    for which, place, byte in zip(damage[::3], damage[1::3], damage[2::3], strict=False):
        start, end = list(index.values())[which % len(index)]["data_offsets"]
        content[min(start + place, end - 1)] = byte
    text = text.encode(errors="replace").decode()
    metadata = {"sparring": text, "checksum": agent_file._checksum(text, index, [content])}
    front = json.dumps({"__metadata__": metadata, **index}).encode()
    front += b" " * (-len(front) % 8)
    return saved("given.safetensors", struct.pack("<Q", len(front)) + front + content)


def _check_agent(path, sample, facts):
    with contextlib.redirect_stdout(io.StringIO()):
        info.info(str(path))
    game = game_named(facts["game"])
    agent, position = sparring.agent(f"{path}{facts['search']}", game), game.parse(facts["position"])
    if agent_file.load(path).header.settings == sample.header.settings:
        assert agent.choose(position) in position.moves()


def _description(sample, **more):
    described = dataclasses.asdict(sample.header)
    return json.dumps({"format": 1, **described, "curve": described["curve"][-1:], **more}).encode()


def agent_files(data):
    """A sample's arrays under any description. Bytes after a zero go into the arrays."""
    front, _, damage = data.partition(b"\0")
    (sample, facts), text = chosen(_samples("format-1"), front)
    _check_agent(_forged(sample.arrays, text, damage), sample, facts)


def agent_file_seeds():
    samples = _samples("format-1")
    return [bytes([number + len(samples)]) + _description(sample) for number, (sample, _) in enumerate(samples)]


@functools.cache
def _compact_samples():
    """Each with its arrays as they are, to be made compact, and compressed, to be unpacked."""
    plain = [one for one in _samples("format-1") + _samples("format-2") if one[0].path.stem in _TO_COMPACT]
    return [
        *((sample, facts, sample.arrays) for sample, facts in plain),
        *(
            (sample, facts, {name: compression.compress(array) for name, array in sample.arrays.items()})
            for sample, facts in _samples("format-2")
        ),
    ]


def compact_files(data):
    """Whatever opens can be made compact or is refused. The new file opens, and if nothing was lost it is the same."""
    front, _, damage = data.partition(b"\0")
    (sample, facts, arrays), text = chosen(_compact_samples(), front)
    file, small = agent_file.load(_forged(arrays, text, damage)), Path("compact.safetensors")
    small.unlink(missing_ok=True)
    rounded = compaction.compact(file, small)
    with never_refused():
        again = agent_file.load(small)
    assert (again.header.games, again.header.game) == (file.header.games, file.header.game)
    assert rounded or all(array.tobytes() == again.arrays[name].tobytes() for name, array in file.arrays.items())
    _check_agent(small, sample, facts)


def compact_seeds():
    for number, (sample, _, arrays) in enumerate(samples := _compact_samples()):
        kinds = {name: {"dtype": _CODES[array.dtype], "shape": array.shape} for name, array in sample.arrays.items()}
        more = {} if arrays is sample.arrays else {"format": 2, "compressed": kinds}
        yield bytes([number + len(samples)]) + _description(sample, **more)
