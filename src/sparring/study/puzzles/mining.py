"""Finds puzzles in games: a quick search suggests each, and a deeper one must confirm it at every turn."""

import itertools
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sparring.catalog.agents import find_agent
from sparring.core.agent import Agent, MoveValue, optionally
from sparring.core.position import Game, Move, Position
from sparring.games.registry import profile_of
from sparring.games.tactics import WINNING
from sparring.study.puzzles.puzzle import Puzzle, new_puzzle
from sparring.study.two_seats import check_no_chance

SCREENING_SECONDS, CHECKING_SECONDS = 0.003, 0.1
# Well to either side of `WINNING`, so that a still deeper search seldom disagrees.
_CLEAR_WIN, _CLEARLY_NO_WIN, _SCREENING_SLACK = 0.92, 0.6, 0.05
_LONGEST = 13  # Plies of a solution.
_SLIP, _LONGEST_GAME = 0.04, 140  # In self-play, a move that is this much worse is played e times less often.
_BARREN_GAMES = 300
_ENOUGH_ALIKE, _KEPT_OF_THE_COMMONEST = 10, 0.2
_A_GAME = 2  # A game's further puzzles are mostly the same one again.


class Source(NamedTuple):
    """A game's positions, and what to call the place after so many plies."""

    positions: Iterable[Position]
    place: Callable[[int], str] = lambda _: ""
    plentiful: bool = False  # Whether puzzles of the commonest length may be passed over.


class Miner:
    """With a `theme`, it finds only such puzzles. It leaves out the `known` positions."""

    def __init__(self, game: Game, seed: int, theme: str | None = None, known: Iterable[str] = ()) -> None:
        check_no_chance(game)
        self._game, self._tactics, self._chance = game, profile_of(game).tactics, random.Random(seed)
        self._quick = find_agent(self._tactics.judge(SCREENING_SECONDS, screening=True), game, seed)
        self._deep = find_agent(self._tactics.judge(CHECKING_SECONDS), game, seed)
        self._theme, self._seen, self._lengths = theme, set(known), Counter[int]()
        self._latest: tuple[Position | None, list[MoveValue]] = None, []
        for agent in (self._quick, self._deep):
            optionally(agent, "prepare")

    def self_play(self) -> Iterator[Source]:
        """Until they have nothing new to give, as in a small game."""
        barren = 0
        while barren < _BARREN_GAMES:
            before = self._lengths.total()
            yield Source(self._own_game(), plentiful=True)
            barren = (barren + 1) * (self._lengths.total() == before)

    def _own_game(self) -> Iterator[Position]:
        """Between players who slip a little, for as long as it is open."""
        position = self._game.start()
        for ply in range(_LONGEST_GAME):
            if position.over:
                return
            yield position
            moves, values = zip(*self._screened(position), strict=True)
            if ply > _LONGEST_GAME / 5 and abs(values[0] - 0.5) > 0.45 and not self._tactics.exact:
                return
            odds = [math.exp((value - values[0]) / _SLIP) for value in values]
            position = position.play(self._chance.choices(moves, odds)[0])

    def _screened(self, position: Position) -> list[MoveValue]:
        if self._latest[0] is not position:
            self._latest = position, _ranked(self._quick, position)
        return self._latest[1]

    def search(self, source: Source) -> Iterator[Puzzle | None]:
        """The game's puzzles, with None for each position, so that the caller can stop.

        Good players seldom allow a shot, so the positions after the mistakes that they avoided are looked at too.
        """
        found: list[Move] = []
        for ply, position in enumerate(source.positions):
            yield None
            for start in self._candidates(position, first=not ply):
                if (line := self._checked(start, source, found)) is not None:
                    found.append(line[0])
                    self._lengths[len(line)] += 1
                    yield new_puzzle(self._game.parse(start._without_history()), line, source.place(ply))
                    if len(found) == _A_GAME:
                        return

    def _candidates(self, position: Position, *, first: bool) -> Iterator[Position]:
        if position.over:
            return
        if first:
            yield position
        reached = {move: position.play(move) for move in position.moves()}
        suitable = {move: one for move, one in reached.items() if not one.over and self._tactics.suits(one)}
        ranked = self._screened(position) if suitable else []
        for move, value in ranked:
            if move in suitable and value < 1 - _CLEAR_WIN + _SCREENING_SLACK:
                yield suitable[move]

    def _checked(self, position: Position, source: Source, first_moves: Sequence[Move]) -> list[Move] | None:
        """The solution, unless there is none, or the position or the first move has been met before."""
        if (text := position._without_history()) in self._seen:
            return None
        self._seen.add(text)
        start = self._game.parse(text)
        if start.over or not self._tactics.suits(start):
            return None
        line = self._solution(self._quick, start, _SCREENING_SLACK)
        if not line or line[0] in first_moves or not self._has_theme(start, line):
            return None
        if source.plentiful and self._passes_over(len(line)):
            return None
        line = self._solution(self._deep, start, 0.0)
        return line if line and self._has_theme(start, line) else None

    def _has_theme(self, start: Position, line: list[Move]) -> bool:
        return not self._theme or self._theme in new_puzzle(start, line).themes

    def _passes_over(self, length: int) -> bool:
        common = self._lengths[length] > max(_ENOUGH_ALIKE, self._lengths.total() / 2)
        return common and not self._game.rules.small and self._chance.random() > _KEPT_OF_THE_COMMONEST

    def _solution(self, agent: Agent, start: Position, slack: float) -> list[Move] | None:
        line, position, own = list[Move](), start, 0
        while len(line) < _LONGEST and not position.over:
            moves = position.moves()
            if position.turn != start.turn or len(moves) == 1:
                line.append(moves[0] if len(moves) == 1 else _ranked(agent, position)[0].move)
            else:
                best, second, *_ = ranked = _ranked(agent, position)
                if best.value < _CLEAR_WIN - slack or (not slack and not self._is_sure(ranked)):
                    return None
                if second.value > _CLEARLY_NO_WIN + slack:
                    several = line and second.value >= WINNING and self._tactics.is_safe(start, position, ranked)
                    return self._unless_trivial(start, line[:own]) if several else None
                line.append(best.move)
            mover, position = position.turn, position.play(line[-1])
            if mover == start.turn:
                own = len(line)
                if self._tactics.has_gained(start, position):
                    return self._unless_trivial(start, line)
        return self._unless_trivial(start, line[:own]) if position.over else None

    def _is_sure(self, ranked: Sequence[MoveValue]) -> bool:
        return not self._tactics.exact or all(value in (0, 0.5, 1) for _, value in ranked)

    def _unless_trivial(self, start: Position, line: list[Move]) -> list[Move] | None:
        return None if self._tactics.is_trivial(start, line) else line


def _ranked(agent: Agent, position: Position) -> list[MoveValue]:
    return list(optionally(agent, "analyse", position))


def mine(
    miner: Miner, sources: Iterable[Source], count: int, seconds: float, progress: Callable[[int, float], None]
) -> Iterator[Puzzle]:
    """Up to `count` puzzles. `progress` gets how many there are so far, and the share of the work that is done."""
    began, found = time.monotonic(), 0
    for puzzle in itertools.chain.from_iterable(map(miner.search, sources)):
        if puzzle:
            found += 1
            yield puzzle
        done = max(found / count, (time.monotonic() - began) / seconds)
        if done >= 1:
            return
        progress(found, done)
