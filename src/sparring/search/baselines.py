"""Agents that do not search, and whole games between them in compiled code."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core import random
from sparring.core.agent import MoveValue, best_first, choices
from sparring.core.position import Game, Move, Position
from sparring.core.random import Stream, below, signed
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State, list_moves, new_moves
from sparring.core.steps import draw_by_odds, mover, new_states, play_into
from sparring.jit.intrinsics import borrowed
from sparring.jit.kernels import compiled
from sparring.search.limits import Budget

FIRST, RANDOM, GREEDY = range(3)
_PLIES_A_CALL = 4096


class First:
    """Plays the first legal move."""

    def choose(self, position: Position) -> Move:
        return choices(position)[0]

    def spawn(self) -> "First":
        return self


class Random:
    """Plays each legal move equally often."""

    def __init__(self, seed: int = 0) -> None:
        self.reset(seed)

    def reset(self, seed: int) -> None:
        self._stream = random.stream(seed)

    def choose(self, position: Position) -> Move:
        moves = choices(position)
        return moves[below(self._stream, len(moves))]

    def spawn(self) -> "Random":
        return type(self)()


class Greedy(Random):
    """Takes an immediate win, or in a game for points the most points at once. Otherwise plays at random."""

    def choose(self, position: Position) -> Move:
        legal, rules = choices(position), position.game.rules
        kernel = compiled(greedy_move, rules, purpose=f"greedy play for {position.game}")
        moves, scratch = np.array([move._code for move in legal], np.int64), new_states(rules, 1)[0]
        return position._move_of(kernel(position._state, position.turn, moves, len(legal), scratch, self._stream))

    def analyse(self, position: Position) -> list[MoveValue]:
        moves = choices(position)
        return best_first(moves, [position.play(move).scores[position.turn] for move in moves])


def greedy_move(rules: Rules, state: State, seat: int, moves: Moves, count: int, scratch: State, rng: Stream) -> int:
    best, ties = -np.inf, 0
    for index in range(count):
        play_into(rules, state, moves[index], scratch)
        gain = float(rules.score(scratch, seat))
        if rules._shares_point:
            gain = 1.0 if gain == 1 and rules.turn(scratch) == OVER else 0.0
        if gain > best:
            best, ties = gain, 0
        if gain == best:
            moves[ties] = moves[index]
            ties += 1
    return signed(moves[below(rng, ties)])


class _Players(NamedTuple):
    styles: NDArray[np.int64]
    streams: NDArray[np.uint64]  # One for each seat, then chance's.
    states: State
    moves: Moves
    played: Moves


class QuickGames:
    """Plays games between baselines just as they would be played move by move, but hundreds of times faster."""

    def __init__(self, game: Game) -> None:
        self._game, rules = game, game.rules
        arrays = new_states(rules, 2), new_moves(rules)[0], np.zeros(_PLIES_A_CALL, np.int64)
        self._players = _Players(np.zeros(rules.seats, np.int64), np.zeros((rules.seats + 1, 1), np.uint64), *arrays)
        self._kernel = compiled(play_on, rules, purpose=f"quick games of {game}")
        self._budget = Budget()

    @staticmethod
    def suit(agents: Sequence[object]) -> bool:
        """Whether all are baselines. One that sits twice would share its random numbers between seats."""
        return all(type(agent) in STYLES for agent in agents) and len(set(map(id, agents))) == len(agents)

    def play(self, state: State, agents: Sequence[object], rng: Stream) -> tuple[State, list[int]]:
        """The last state and the moves to it. It gives up soon after the game's `max_plies`."""
        players, moves = self._players, list[int]()
        for seat, agent in enumerate(agents):
            players.styles[seat], players.streams[seat] = STYLES[type(agent)], getattr(agent, "_stream", rng)
        players.states[0], players.streams[-1] = state, rng
        self._kernel.prepare(players, 0)
        size = done = 0
        while done == size and len(moves) <= self._game.rules.max_plies:
            size = min(self._budget.take(), _PLIES_A_CALL)
            self._budget.spend(done := self._kernel(players, size))
            moves += players.played[:done].tolist()
        return players.states[0].copy(), moves


STYLES: dict[type, int] = {First: FIRST, Random: RANDOM, Greedy: GREEDY}


def play_on(rules: Rules, players: _Players, plies: int) -> int:
    players = borrowed(players)
    state, moves = players.states[0], players.moves
    for ply in range(plies):
        seat = mover(rules, state)
        if seat == OVER:
            return ply
        count, rng = list_moves(rules, state, moves), players.streams[seat]
        if seat == CHANCE:
            move = moves[draw_by_odds(rules, state, moves, count, rng)]
        elif players.styles[seat] == GREEDY:
            move = greedy_move(rules, state, seat, moves, count, players.states[1], rng)
        else:
            move = moves[below(rng, count) if players.styles[seat] == RANDOM else 0]
        players.played[ply] = move
        rules.play(state, signed(move))
    return plies
