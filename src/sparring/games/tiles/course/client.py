"""Sparring as a client of the 2584 course's arena, in any number of matches at once."""

import contextlib
import dataclasses
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from sparring.core.agent import Entrant, announce, ask, optionally, roll
from sparring.core.position import Game, Position
from sparring.core.random import combine, stream
from sparring.games.profile import EngineRequest, FindAgent
from sparring.games.tiles.course import protocol
from sparring.games.tiles.course.protocol import NO_MOVE, ROLES, Line
from sparring.games.tiles.layout import CHOICE, DROPS, MAX_RANK, PENDING, RANK_STEP, SLIDES
from sparring.games.tiles.rules import EVIL, SLIDER, Tiles
from sparring.util.errors import IllegalMoveError, SettingError, SparringError, unknown

MOST_MATCHES = 1000  # Past that, the one that has been idle longest is forgotten.
_log = logging.getLogger("sparring")


def serve(game: Game, request: EngineRequest, find_agent: FindAgent) -> None:
    """Play on standard input and output."""
    if request.dxp is not None:
        raise SettingError("--dxp is for international draughts. Leave it out.")
    if request.role not in (None, "both", *ROLES):
        raise unknown("role", str(request.role), ROLES)
    if len(request.agents) > len(ROLES) or not protocol.suits(game):
        raise SettingError(
            "The arena has a player and an evil, on a board of 4x4. Give no more agents, and that board."
        )
    names = request.name, request.evil_name or request.name
    hosted = [None if request.role == other else own for own, other in zip(names, ROLES[::-1], strict=True)]
    agents = AgentPool([*request.agents, *request.agents][:2], find_agent)
    say = partial(print, file=sys.stdout, flush=True)
    with contextlib.redirect_stdout(sys.stderr):  # An agent of the user's own may print.
        ShellClient(game, agents, hosted, request.seed, say).serve(request.name, sys.stdin or ())


class AgentPool:
    """Each match gets copies of a few agents, and those share their weights."""

    def __init__(self, names: Sequence[str], find_agent: FindAgent) -> None:
        self._names, self._find, self._first = names, find_agent, dict[tuple[int, Game], Entrant]()

    def make(self, seat: int, game: Game, seed: int) -> Entrant:
        name = self._names[seat]
        if (seat, game) not in self._first:
            self._first[seat, game] = Entrant(name, self._find(name, game, seed))
        agent = optionally(self._first[seat, game].agent, "spawn") or self._find(name, game, seed)
        optionally(agent, "reset", seed)
        return Entrant(name, agent)

    def close(self) -> None:
        for _, agent in self._first.values():
            optionally(agent, "close")


class _Match:
    """The arena says whose turn it is and what drops, so any tile is taken on any empty cell."""

    def __init__(self, game: Game, seats: Sequence[int], pool: AgentPool, seed: int) -> None:
        assert isinstance(game.rules, Tiles)
        self.seats, self._game, self._rules, self._pool, self._seed = seats, game, game.rules, pool, seed
        self._state, self._chance = game.rules.start(), stream(seed)
        self._agents: dict[tuple[int, Game], Entrant] = {}
        if SLIDER in seats:
            self._agent(SLIDER, game)

    def close(self) -> None:
        for _, agent in self._agents.values():
            optionally(agent, "close")

    def _agent(self, seat: int, game: Game) -> Entrant:
        if (seat, game) not in self._agents:
            self._agents[seat, game] = self._pool.make(seat, game, combine(self._seed, seat))
        return self._agents[seat, game]

    def _position(self, game: Game, seat: int, shown: int = 0) -> Position:
        state = self._state.copy()
        state[DROPS], state[PENDING] = seat and max(1, min(state[DROPS], (state[: self._rules.area] == 0).sum())), shown
        return Position(game, state, None)

    def choose(self, seat: int, tile: int | None) -> int:
        rules = self._rules
        if seat == SLIDER:
            position = self._position(self._game, seat)
            return NO_MOVE if position.over else ask(self._agent(seat, self._game), position)._code
        if tile is not None and tile not in rules.values[1:].tolist():
            raise IllegalMoveError(f"{tile} is no tile of {rules.name}.")
        if self._state[: rules.area].all():
            return NO_MOVE
        rank = 0 if tile is None else rules.values.tolist().index(tile)
        game = Game(dataclasses.replace(rules, evil="sighted" if rank in rules.drops else "blind"))
        position = self._position(game, seat, rank * (rank in rules.drops))
        move = ask(self._agent(seat, game), position)
        if move._code < CHOICE:
            return move._code
        drop = roll(position.play(move), self._chance)._code
        return rank * RANK_STEP + drop % RANK_STEP if rank else drop

    def apply(self, seat: int, code: int) -> None:
        rules, state, (rank, cell) = self._rules, self._state, divmod(code, RANK_STEP)
        if not (
            code < SLIDES and rules.can_slide(state, code)
            if seat == SLIDER
            else 0 < rank <= MAX_RANK and cell < rules.area and not state[cell]
        ):
            raise IllegalMoveError(f"The move {code:x} is not legal, so the board stays as it was.")
        for (_, game), (_, agent) in self._agents.items():
            position = self._position(game, seat)
            for move in (protocol.moves_for(position, code) or ()) if hasattr(agent, "observe") else ():
                announce([agent], position, move)
                position = position.play(move)
        state[DROPS] = max(state[DROPS], seat)
        rules.play(state, code)


class ShellClient:
    """`hosted` has the name that it answers to as the player and as the evil, or None. `agents` play those."""

    def __init__(
        self, game: Game, agents: AgentPool, hosted: Sequence[str | None], seed: int, say: Callable[[str], None]
    ) -> None:
        for name in filter(lambda name: name is not None, hosted):
            if not name or len(name.split()) != 1 or ":" in name:
                raise SettingError(f"The arena cannot take the name {name!r}. Give one word, without a colon.")
        self._game, self._hosted, self._seed, self._say = game, hosted, seed, say
        self._pool, self._matches, self._opened = agents, dict[str, _Match](), 0

    def serve(self, account: str, lines: Iterable[str]) -> None:
        try:
            self._warm_up()
            self._say(f"name {account}")
            for text in lines:
                try:
                    if line := protocol.read_line(text):
                        self._handle(line)
                except SparringError as error:
                    _log.warning("%s: %s", text.strip()[:80], error)
        finally:
            for match in self._matches.values():
                match.close()
            self._pool.close()

    def _warm_up(self) -> None:
        """Find a bad agent, and compile, before the arena's clock runs."""
        seats = [seat for seat, name in enumerate(self._hosted) if name]
        with contextlib.closing(_Match(self._game, seats, self._pool, 0)) as match:
            for cell in (0, 3):
                match.apply(EVIL, RANK_STEP + cell)
            for seat in seats:
                match.choose(seat, None)

    def _handle(self, line: Line) -> None:
        if line.verb == "open":
            self._open(line)
        elif match := self._matches.pop(line.match, None):
            if line.verb == "close":
                match.close()
                return
            self._matches[line.match] = match
            if line.verb == "move":
                match.apply(line.seat, line.number or 0)
            elif line.verb == "take" and line.seat in match.seats:
                self._say(protocol.move_line(line.match, line.seat, match.choose(line.seat, line.number)))

    def _open(self, line: Line) -> None:
        seats = [seat for seat, name in enumerate(line.names) if name == self._hosted[seat]]
        if line.match in self._matches:
            raise SettingError("This match is open already.")
        if seats:
            if len(self._matches) == MOST_MATCHES:
                self._matches.pop(next(iter(self._matches))).close()
            self._opened += 1
            self._matches[line.match] = _Match(self._game, seats, self._pool, combine(self._seed, self._opened))
        for seat in seats:
            self._say(f"match {line.match} {ROLES[seat]} ready")
