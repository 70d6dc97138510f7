"""What holds for every built-in game, under any settings and after any moves. The seeds are fixed."""

import pickle
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

import sparring
from sparring.catalog.games import in_full
from sparring.core.rules import has_winners
from sparring.formats import records
from sparring.games.registry import GAMES
from sparring.study.replay import replay
from sparring.util.settings import join_name
from sparring.util.text_file import TextFile

PLAYERS, SIDE = st.integers(2, 4), st.integers(2, 4)
TILES = {"rows": SIDE, "cols": SIDE, "evil": st.sampled_from(["off", "blind", "sighted"])}
SETTINGS = {
    "sticks": {"pile": st.integers(1, 40), "take": st.integers(1, 5), "players": PLAYERS, "misere": st.booleans()},
    "four-in-a-row": {
        "rows": st.integers(3, 7),
        "cols": st.integers(3, 11),
        "k": st.integers(3, 5),
        "players": PLAYERS,
        "gravity": st.booleans(),
    },
    "othello": {"players": PLAYERS},
    "go": {"size": st.integers(2, 6), "players": PLAYERS},
    "draughts": {
        "variant": st.sampled_from(["russian", "english", "brazilian", "pool", "poddavki", "international"]),
        "huffing": st.booleans(),
    },
    "2584": TILES | {"spawn": st.sampled_from(["hard", "classic"])},
    "2048": TILES,
}
LONGEST = 150  # Plies, which only games of tiles and of kings outlast.

each_game = pytest.mark.parametrize("name", GAMES)
seeded = settings(
    derandomize=True, database=None, max_examples=8, deadline=None, suppress_health_check=list(HealthCheck)
)


def play(name, data):
    """The positions and the moves of a game under drawn settings."""
    try:
        game = sparring.game(join_name(name, data.draw(st.fixed_dictionaries(SETTINGS.get(name, {})))))
    except sparring.SettingError:
        reject()
    chance, line, moves = data.draw(st.randoms(use_true_random=True)), [game.start()], []
    while not line[-1].over and len(moves) < LONGEST:
        moves.append(chance.choice(line[-1].moves()))
        line.append(line[-1].play(moves[-1]))
    return line, moves


@each_game
@seeded
@given(data=st.data())
def test_the_rules_are_consistent(name, data):
    line, _ = play(name, data)
    game = line[0].game
    for position in line:
        texts = [str(move) for move in position.moves()]
        assert (len(set(texts)), bool(texts), len(position.scores)) == (len(texts), not position.over, game.seats)
        if position.turn == sparring.CHANCE:
            assert sum(position.chances()) == pytest.approx(1)
    if line[-1].over and has_winners(game.rules) and game.rules._shares_point:
        assert sum(line[-1].scores) == pytest.approx(1)


@each_game
@seeded
@given(data=st.data())
def test_names_positions_moves_and_records_read_back(name, data):
    line, moves = play(name, data)
    game, at = line[0].game, data.draw(st.integers(0, len(moves) - 1))
    assert sparring.game(str(game)) == sparring.game(in_full(game)) == game
    assert game.parse(str(line[at])) == pickle.loads(pickle.dumps(line[at])) == line[at]
    assert [line[at].move(str(move)) for move in line[at].moves()] == line[at].moves()
    record = records.Record(in_full(game), [*map(str, moves[at:])], start=str(line[at]))
    Path("game.jsonl").write_text(records.line_of(record))
    assert [(one.error, one.final) for one in replay(TextFile(Path("game.jsonl")), None)] == [(None, line[-1])]
