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
from sparring.formats import agent_file
from sparring.games.tiles import tdl
from sparring.games.tiles.training import exchange

_CODES = {np.dtype(kind): code for code, kind in agent_file._DTYPES.items()}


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
def _samples():
    folder = DATA / "format-1"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))["agents"]
    return [(agent_file.load(folder / name), facts) for name, facts in expected.items()]


def agent_files(data):
    """A sample's arrays under any description, with a checksum that holds. Bytes after a zero go into the arrays."""
    (sample, facts), text = chosen(_samples(), data.partition(b"\0")[0])
    index, end = {}, 0
    for name, array in sample.arrays.items():
        index[name] = {"dtype": _CODES[array.dtype], "shape": array.shape, "data_offsets": [end, end + array.nbytes]}
        end += array.nbytes
    content, damage = bytearray(b"".join(array.tobytes() for array in sample.arrays.values())), data.partition(b"\0")[2]
    for which, place, byte in zip(damage[::3], damage[1::3], damage[2::3], strict=False):
        start, end = list(index.values())[which % len(index)]["data_offsets"]
        content[min(start + place, end - 1)] = byte
    text = text.encode(errors="replace").decode()
    metadata = {"sparring": text, "checksum": agent_file._checksum(text, index, [content])}
    front = json.dumps({"__metadata__": metadata, **index}).encode()
    front += b" " * (-len(front) % 8)
    path = saved("given.safetensors", struct.pack("<Q", len(front)) + front + content)
    with contextlib.redirect_stdout(io.StringIO()):
        info.info(str(path))
    game = game_named(facts["game"])
    agent, position = sparring.agent(f"{path}{facts['search']}", game), game.parse(facts["position"])
    if agent_file.load(path).header.settings == sample.header.settings:
        assert agent.choose(position) in position.moves()


def agent_file_seeds():
    for number, (sample, _) in enumerate(_samples()):
        described = {"format": 1, **dataclasses.asdict(sample.header)}
        yield bytes([number + len(_samples())]) + json.dumps(described | {"curve": described["curve"][-1:]}).encode()
