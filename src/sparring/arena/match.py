"""Plays a match. Each game is seeded by its number, so the results do not depend on the threads."""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sparring.arena.results import MatchResult, Outcome, agent_results
from sparring.core import stopping
from sparring.core.agent import Entrant, announce, ask, begin, optionally, roll
from sparring.core.position import Game, Position
from sparring.core.randomness import combine
from sparring.core.rules import CHANCE
from sparring.core.settings import require
from sparring.workers.executor import check_threads, run_together


class Match:
    """Games between the same agents, rotated through the seats where the seats are alike."""

    def __init__(self, game: Game, entrants: Sequence[Entrant], games: int, seed: int) -> None:
        require("games", games, 1, 10**9)
        self._game, self._entrants, self._games, self._seed = game, entrants, games, seed
        self._outcomes: dict[int, Outcome] = {}
        self._seconds = 0.0

    def play(self, threads: int = 1, on_game: Callable[[int], None] | None = None) -> None:
        """Play every game, telling `on_game` how many are done. After an error, `result` has those that finished."""
        check_threads(threads)
        teams = [self._entrants]
        if all(hasattr(agent, "spawn") for _, agent in self._entrants):
            for _ in range(min(threads, self._games) - 1):
                teams.append([Entrant(name, optionally(agent, "spawn")) for name, agent in self._entrants])
        numbers, began = itertools.count(), time.perf_counter()
        try:
            run_together([partial(self._work, team, numbers, on_game) for team in teams])
        finally:
            self._seconds += time.perf_counter() - began
            for team in teams[1:]:
                for copy, original in zip(team, self._entrants, strict=True):
                    if copy.agent is not original.agent:
                        optionally(copy.agent, "close")

    def result(self) -> MatchResult | None:
        """The results so far, or None if no game has finished."""
        outcomes = [outcome for _, outcome in sorted(self._outcomes.copy().items())]
        if not outcomes:
            return None
        agents = agent_results(self._game._rules, [name for name, _ in self._entrants], outcomes)
        plies = sum(outcome.plies for outcome in outcomes)
        return MatchResult(str(self._game), len(outcomes), agents, agents[0].reached, plies, self._seconds, self._seed)

    def _work(self, team: Sequence[Entrant], numbers: Iterator[int], on_game: Callable[[int], None] | None) -> None:
        rules, seats = self._game._rules, self._game.seats
        while (number := next(numbers)) < self._games:
            shift = number if rules.seats_alike else 0
            seated = [(seat - shift) % seats for seat in range(seats)]
            final, plies = play_game(self._game, [team[index] for index in seated], combine(self._seed, number))
            scores = tuple(final.scores[seated.index(index)] for index in range(seats))
            self._outcomes[number] = Outcome(scores, plies, rules.milestone(final._state))
            if on_game:
                on_game(len(self._outcomes))


def play_game(game: Game, entrants: Sequence[Entrant], seed: int) -> tuple[Position, int]:
    """The final position and the number of plies.

    An agent with a tuned kernel may offer `_rush`, which plays the rest of the game exactly as this loop would.
    """
    agents = [agent for _, agent in entrants]
    chance = begin(agents, seed)
    position, plies = game.start(), 0
    while not position.over:
        stopping.check()
        seat = position.turn
        if seat == CHANCE:
            move = roll(position, chance)
        elif rushed := optionally(agents[seat], "_rush", position, agents, chance):
            return rushed[0], plies + rushed[1]
        else:
            move = ask(entrants[seat], position)
        announce(agents, position, move)
        position, plies = position.play(move), plies + 1
    return position, plies
