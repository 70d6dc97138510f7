"""Each parser as a function of bytes, for tools/fuzz.py. It may raise a `SparringError`; anything else is a finding.

The functions write their files in the working folder. Those that run compiled code keep to a few settings, since each
new one costs seconds of compiling.
"""

import contextlib
import dataclasses
import functools
import io
import json
import pickle
import random
import struct
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from support import DATA

import sparring
from sparring.catalog.agents import find_agent
from sparring.catalog.games import in_full
from sparring.cli import info
from sparring.formats import agent_file, records
from sparring.formats.game_files import Played
from sparring.formats.kinds import is_episodes
from sparring.formats.openings import read_openings
from sparring.games.draughts.hub import protocol as hub
from sparring.games.draughts.hub.server import HubServer
from sparring.games.draughts.pdn import reading
from sparring.games.draughts.pdn.format import PDN
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.state import board_in
from sparring.games.profile import EngineRequest
from sparring.games.tiles import tdl
from sparring.games.tiles.course import protocol as shell
from sparring.games.tiles.course.client import AgentPool, ShellClient
from sparring.games.tiles.course.records import EPISODES
from sparring.games.tiles.training import exchange
from sparring.study import replay
from sparring.util import extras
from sparring.util.settings import join_name, split_name
from sparring.util.text_file import TextFile

GAMES = (
    "sticks:pile=21,take=3,players=3,misere=true",
    "hexapawn",
    "tic-tac-toe",
    "connect-four",
    "four-in-a-row:rows=4,cols=5,k=3,players=3,gravity=true",
    "four-in-a-row:rows=3,cols=11,k=3,players=2",
    "othello",
    "othello:players=3",
    "go:size=4,players=2,komi=0.5",
    "go:size=3,players=4",
    "2584:rows=2,cols=3,spawn=classic,evil=blind",
    "2048:rows=2,cols=2,evil=sighted",
    "2584",
    "draughts",
    "draughts:variant=english,huffing=true",
    "draughts:variant=brazilian",
    "draughts:variant=pool",
    "draughts:variant=poddavki",
    "draughts:variant=international",
)
# What the fuzzer splices in: digits that `int` refuses, letters whose case changes their length, and extreme numbers.
WORDS = (
    *"\u00b2\u0663\u2460\u0130\u017f\u212a\u00df\u00bd\u00a0\u2013\u2028\u0085\ufeff\u0445\u0434\u2026\u201c",
    *("nan", "NaN", "Infinity", "1e999", "1e308", "1e-320", "-1", "9" * 19, "9" * 60, "\\ud800", "\\u0000"),
    *("null", "true", "[]", "{}", '""'),
)
_PLIES_PLAYED_ON = 4
_CODES = {np.dtype(kind): code for code, kind in agent_file._DTYPES.items()}

game_named = functools.cache(sparring.game)


def text_of(data):
    """As Python reads a command line."""
    return data.decode(errors="surrogateescape")


def saved(name, data):
    Path(name).write_bytes(data)
    return Path(name)


def chosen(options, data):
    """The first byte chooses, and the rest is text."""
    return options[sum(data[:1]) % len(options)], text_of(data[1:])


def leads_outside(text):
    """Whether a name could be that of a Python file, or of a file beyond the working folder."""
    return any(mark in text.lower() for mark in (".py", "/", "\\", "~"))


@contextlib.contextmanager
def never_refused():
    """What Sparring wrote itself, it must read."""
    try:
        yield
    except sparring.SparringError as error:
        raise AssertionError(error) from error


@functools.cache
def random_line(name, seed=1):
    rng, positions, moves = random.Random(seed), [game_named(name).start()], []
    while not positions[-1].over:
        moves.append(rng.choice(positions[-1].moves()))
        positions.append(positions[-1].play(moves[-1]))
    return positions, moves


def check_position(position):
    """It reads back, draws itself and can be played on, and so can the next few."""
    with never_refused():
        assert position._repr_svg_()
        for ply in range(_PLIES_PLAYED_ON):
            assert position.game.parse(str(position)) == position
            assert len(position.scores) == position.game.seats
            legal = position.moves()
            assert bool(legal) != position.over
            if position.over:
                break
            move = legal[-ply % len(legal)]
            assert position.move(str(move)) == move
            position = position.play(move)


# Names


def game_names(data):
    if leads_outside(text := text_of(data)):
        return
    game = sparring.game(text)
    assert split_name(join_name(*split_name(text))) == split_name(text)
    with never_refused():
        assert sparring.game(str(game)) == sparring.game(in_full(game)) == pickle.loads(pickle.dumps(game)) == game
        assert game.parse(str(start := game.start())) == start
        assert start.play(str(start.moves()[-1])) != start


def game_name_seeds():
    return [in_full(game_named(name)).encode() for name in GAMES]


_AGENTS_GAMES = ("tic-tac-toe", "2584:rows=2,cols=2", "draughts", "2584", "connect-four", "go:size=4")


def agent_names(data):
    """An outside program starts only when it is asked for a move, and no agent is asked here."""
    name, text = chosen(_AGENTS_GAMES, data)
    if not leads_outside(text):
        assert callable(sparring.agent(text, game_named(name), seed=1).choose)


def agent_name_seeds():
    names = {
        0: ["random", "perfect:memory=1M", "minimax:depth=3,mode=maxn", "level-3", "adaptive", "best:time=1h30m"],
        1: ["expectimax:depth=2,threads=2,memory=1M,placer=chance", "greedy", "first"],
        2: [
            "rules:longest=true",
            "hub:time=100ms,depth=3,patience=2s,true 'a b'",
            "best:tables=0,book=off,memory=1.5MiB",
        ],
        3: ["shell:name=a,patience=1m,true --x"],
        4: ["mcts:sims=10,exploration=1.4,playouts=guided,memory=1M"],
        5: ["best:sims=5", *(["openspiel:mcts:sims=10"] if extras.installed("openspiel") else [])],
    }
    return [bytes([game]) + name.encode() for game in names for name in names[game]]


def names(data):
    (agent_names if sum(data[:1]) % 2 else game_names)(data[1:])


def name_seeds():
    return [*(b"\0" + seed for seed in game_name_seeds()), *(b"\1" + seed for seed in agent_name_seeds())]


# Positions and moves


_FOREIGN = (  # As other programs write them.
    ("othello", "F5d6C3d3C4"),
    ("othello", "1. f5 d6 2. c3"),
    ("othello", f"{'-' * 27}OX------XO{'-' * 27} X"),
    (GAMES[-1], "W:W31-50:B1-20"),
    (GAMES[-1], '[FEN "B:WK04,27,28:B13,20,K32,37."]'),
    (GAMES[-1], "32-28 19-23 28x19 14x23"),
)


def positions(data):
    name, text = chosen(GAMES, data)
    check_position(game_named(name).parse(text))


def position_seeds():
    for index, name in enumerate(GAMES):
        line, played = random_line(name)
        texts = line[len(line) // 2], line[-2], line[-1], " ".join(map(str, played[:5]))
        yield from (bytes([index]) + str(text).encode() for text in texts)
    yield from (bytes([GAMES.index(name)]) + text.encode() for name, text in _FOREIGN)


_CAPTURES = ("W:WKa1:Bc3,c5,e5,g5,e7,c7,e3", "W:Wd2,f2:Bc3,e3,c5,e5,g3,g7", "B:WKa1,Kh2:BKb8 kings=g1-h2 short=3")


@functools.cache
def _places():
    lines = [random_line(name)[0] for name in GAMES]
    crowded = [game_named(name).parse(fen) for name in GAMES[:-1] if name.startswith("draughts") for fen in _CAPTURES]
    crowded.append(game_named(GAMES[-1]).parse("W:WK4:B13,20,32,37"))
    return [line[len(line) * part // 4] for line in lines for part in range(4)] + [line[-1] for line in lines] + crowded


def moves(data):
    position, text = chosen(_places(), data)
    move = position.move(text)
    with never_refused():
        assert move in position.moves()
        assert position.play(str(move)) == position.play(text)


def move_seeds():
    return [bytes([index]) + str(move).encode() for index, one in enumerate(_places()) for move in one.moves()[-1:]]


# Files of games


def pdn(data):
    games = list(reading.read_games(TextFile(saved("given.pdn", data)), None))
    with never_refused():
        assert all(len(game.steps()) == game.plies for game in games)
        sparring.write_pdn("written.pdn", games)
        if sound := [game for game in games if not game.error]:
            sparring.write_pdn("written.pdn", sound)
            again = list(reading.read_games(TextFile(Path("written.pdn")), None))
            assert [(game.start, game.final, game.error) for game in again] == [
                (game.start, game.final, None) for game in sound
            ]


def pdn_seeds():
    russian = (
        'Title\n[White "Иванов"]\n[Result "1-0"]\n1. c3-d4! {a {b} c} f6-g5 (1... b6-a5 $2 (1... fe5) 2. gh4) 1-0\n'
    )
    return [
        *(russian.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1251", "koi8-r")),
        b'[GameType "21,B,8,8,N1,0"]\r\n1. 11-15 23-19 2. 8-11* 22-17 ; remark\r\n% line\r\n1/2-1/2\r\n',
        b'[GameType "26"]\n[Huffing "true"]\n[FEN "W:WKa1:Bc3,c5,e5,g5"]\n1. a1:d4:f6:h4 +- *\n\n[Event "?"]\n1. cd4',
        b'[Variant "Poddavki"]\n/FEN "B:W21-24,K30:B1-4"/ 7... 1-5 8. 21-17 (?) 0-2',
        b'1. 32-28 19-23 2. 28x19 14x23 2-0\n[GameType "20"]\n[FEN "W:WK04:B13,20,32,37"]\n1. 4x31x42x15 1-1',
        b'[GameType "23"]\n1. 9-13 22-18 2. 10-15 *\n1. 9-14 *',
    ]


def game_files(data):
    """Records, episodes and openings."""
    kind, content = sum(data[:1]) % 4, data[1:]
    text = (path := TextFile(saved("given.txt", content))).text()
    if kind == 3:
        for position in read_openings(path, game_named("tic-tac-toe"), []):
            assert not position.over
        return
    game = game_named("tic-tac-toe") if kind == 1 else None
    if ".py" in text.lower() or "\\u" in text or (reading.is_pdn(path, game) and not is_episodes(path.head())):
        return
    for played in replay.replay(path, game):
        assert len(played.steps()) == played.plies
        assert played.error or played.final
        PDN.rewritten(played)
    if not is_episodes(path.head()):
        sound = [record for _, record in records.read(path) if not isinstance(record, str)]
        saved("written.jsonl", "\n".join(map(records.line_of, sound)).encode())
        assert [record for _, record in records.read(TextFile(Path("written.jsonl")))] == sound


def game_file_seeds():
    def record(name, plies=None):
        line, played = random_line(name)
        start, scores = str(line[1]), None if plies else list(line[-1].scores)
        return records.line_of(records.Record(name, list(map(str, played[1:plies])), ["a", "b"], start, scores))

    episode = Played(["a", "b"], game_named("2584").start(), random_line("2584")[1][:12], None, None)
    return [
        *(b"\0" + record(name).encode() + b"\n" + record(name, 3).encode() for name in (GAMES[1], GAMES[2], GAMES[11])),
        b"\0[" + record("draughts", 4).encode() + b"]",
        b'\0{"format": 1, "game": "sticks", "moves": "1 2", "scores": [1, 0], "forfeit": "died"}',
        b"\1# a title\n1. b2 a1 2. c3\nb2,a2",
        b"\2" + EPISODES.text_of(episode).encode() + b"1\tavg = 3\n",
        b"\3# openings\nb2 a1\nx../.o./...\n",
        b'\3{"a": ["b2", "x../.../..."]}',
    ]


# Files of weights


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


# Agent files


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


# Protocols


def hub_lines(data):
    """The server answers with lines that read back, and with only legal moves."""
    lines, said = list(io.StringIO(text_of(data))), []
    for command, arguments in map(hub.read_line, lines):
        plain = {name: " ".join(value.replace('"', "'").split()) for name, value in arguments.items()}
        assert hub.read_line(hub.write_line(command, arguments)) == (command, plain)
    HubServer(
        game_named("draughts"), EngineRequest(["first"], "Sparring", None, None, 1), find_agent, said.append
    ).serve(lines)
    assert all(len(line.splitlines()) == 1 and hub.read_line(line)[0] for line in said)


def hub_seeds():
    for name in ("draughts", "draughts:variant=english", "draughts:variant=international"):
        (line, played), variant = random_line(name), variant_of(game_named(name).rules)
        board = board_in(line[10]._state)
        texts = " ".join(hub.write_moves(variant, board, [move._code for move in played[10:16]]))
        start = f"hub\nset-param name=variant value={variant.name}\ninit\nnew-game\n"
        yield f'{start}pos pos={hub.write_board(variant, board)} moves="{texts}"\ngo think\nping\nquit\n'.encode()
    yield b"level time=60 inc=1 moves=10\ngo ponder\nponder-hit\nstop\n"
    yield b"level move-time=0.1 depth=3 nodes=100\ngo analyze\nlevel infinite\ngo think\nstop\n"


def shell_lines(data):
    name, text = chosen(("2584", "2048", "2584:spawn=classic"), data)
    said = []
    ShellClient(game_named(name), AgentPool(["first", "first"], find_agent), ["a", "b"], 1, said.append).serve(
        "a", io.StringIO(text)
    )
    for line in map(shell.read_line, said[1:]):
        assert line.verb in ("ready", "move")
        assert line.verb == "ready" or shell.read_line(shell.move_line(line.match, line.seat, line.number)) == line


def shell_seeds():
    drops = "".join(f"match 1 evil move {16 + 16 * (cell % 7) + cell:x}\n" for cell in range(15))
    turns = "match 1 play take turn\nmatch 1 play move 0x1\nmatch 1 evil take turn, drop 2\nmatch 1 evil take turn\n"
    return [
        f"\0match 1 open a:b\n{drops}{turns}match 1 close a\n".encode(),
        f"\1match 1 open a:c\nmatch 2 open c:b\nmatch 1 evil move 10\n{turns}match 2 play ready\n".encode(),
    ]


class Target(NamedTuple):
    """`watched` names the modules whose branches guide the fuzzer. No kernel that it runs may call into them."""

    run: Callable[[bytes], None]
    seeds: Callable[[], Iterable[bytes]]
    watched: str


_TEXT = "core.position util.text_input util.text_file util.errors"
_NAMES = "util.settings util.units util.errors catalog.games"
_DRAUGHTS_TEXT = "games.draughts.fen games.draughts.notation games.draughts.refusals"

TARGETS = {
    "names": Target(names, name_seeds, f"{_NAMES} games catalog.agents catalog.levels arena.outside search.limits"),
    "positions": Target(positions, position_seeds, f"{_TEXT} games"),
    "moves": Target(moves, move_seeds, f"{_TEXT} core.geometry games"),
    "pdn": Target(pdn, pdn_seeds, f"{_TEXT} {_DRAUGHTS_TEXT} games.draughts.pdn"),
    "records": Target(game_files, game_file_seeds, f"{_TEXT} formats study.replay games.tiles.course"),
    "weights": Target(
        weights, weight_seeds, "games.tiles.tdl games.tiles.training.exchange games.tiles.training.tuples"
    ),
    "agents": Target(
        agent_files,
        agent_file_seeds,
        f"{_NAMES} formats catalog.learners cli.info learn games.tiles.training games.draughts.training",
    ),
    "hub": Target(
        hub_lines, hub_seeds, f"{_DRAUGHTS_TEXT} util.settings games.draughts.hub.protocol games.draughts.hub.server"
    ),
    "shell": Target(shell_lines, shell_seeds, "games.tiles"),
}
