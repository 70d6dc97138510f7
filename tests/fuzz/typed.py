"""Targets for what people type or paste: names, positions, moves, class lists and a board's corners."""

import functools
import pickle

import numpy as np
from fuzz.common import GAMES, check_position, chosen, game_named, leads_outside, never_refused, random_line, text_of

import sparring
from sparring.catalog.games import in_full
from sparring.club.class_list import NAME_LENGTH, checked_name, read_class_list
from sparring.devices.vision.finder import grid_at, read_corners
from sparring.util import extras
from sparring.util.settings import join_name, split_name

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
            "hub:time=100ms,depth=3,patience=2s,whoami 'a b'",
            "best:tables=0,book=off,memory=1.5MiB",
        ],
        3: ["shell:name=a,patience=1m,whoami --x"],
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


# Class lists and corners


def class_list(text):
    """Each name is fit to store and to print, and the roster would take it as it is."""
    found = read_class_list(text)
    assert found.names
    assert "".join(found.names + found.skipped).encode()
    for name in found.names:
        assert len(name) <= NAME_LENGTH
        assert name.splitlines() == [name.strip()]
        with never_refused():
            assert checked_name(name) == name


@functools.cache
def _chequered():
    squares = np.kron(np.indices((8, 8)).sum(axis=0) % 2 * 200, np.ones((10, 10))).astype(np.uint8)
    return np.dstack([np.pad(squares, 20)] * 3)


def corners(text):
    """Corners that are taken are the board's, in some order."""
    given = read_corners(text)
    assert np.array_equal(read_corners(" ".join(f"{x:.400f},{y:.400f}" for x, y in given)), given)
    found = grid_at(given, _chequered()).corners
    assert np.linalg.norm(found[:, None] - given, axis=2).min(axis=0).max() < 1


def pasted(data):
    read, text = chosen((class_list, corners), data)
    read(text)


def pasted_seeds():
    lists = (
        "Class 5B\n\n1. Ann Lee\n2) Bo Chan\n3 - Cy\nGirls:\n* Di\nTotal: 4",
        'No.\tName\tEmail\n1\t"Lee, Ann"\tann@example.org\n2\tBo\t12.03.2015',
        "Список класса\nИванов Пётр;5Б\nЛи Юля;5Б",
        "Ann, Bo; Cy",
    )
    boards = "20,20 100,20 100,100 20,100", "(99.5, 21) (20, 99) (19, 20) (101, 100)"
    return [*(b"\0" + text.encode() for text in lists), *(b"\1" + text.encode() for text in boards)]
