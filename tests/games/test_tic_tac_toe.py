import functools
import itertools

from support import tic_tac_toe_values

import sparring

GAME = sparring.game("tic-tac-toe")


def test_it_has_the_published_number_of_games():
    @functools.cache
    def endings(position):
        if position.over:
            return [position.scores[0] == score for score in (1, 0.5, 0)]
        return [sum(counts) for counts in zip(*(endings(position.play(m)) for m in position.moves()), strict=True)]

    wins, draws, losses = endings(GAME.start())
    assert (wins, draws, wins + draws + losses) == (131_184, 46_080, 255_168)
    assert endings.cache_info().currsize == 5478


def test_only_reachable_positions_parse():
    accepted = set()
    for marks in map("".join, itertools.product(".xo", repeat=9)):
        try:
            GAME.parse(marks)
        except sparring.PositionError:
            continue
        accepted.add(marks)
    assert accepted == set(tic_tac_toe_values())


def test_a1_is_bottom_left():
    assert str(GAME.start().play("a1").play("c3")) == "..o/.../x.."
