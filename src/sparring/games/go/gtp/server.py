"""Answers GTP for any agent."""

import contextlib
import dataclasses
import inspect
import math
import re
import sys
import time
from collections.abc import Callable, Iterable

from sparring.core.agent import Agent, Entrant, ask, optionally
from sparring.core.position import Game, Move, Position
from sparring.core.random import combine
from sparring.games.board import EMPTY
from sparring.games.go.gtp.clock import Clock
from sparring.games.go.handicap import handicap_cells, most_handicap
from sparring.games.go.rules import Go
from sparring.games.profile import EngineRequest, FindAgent
from sparring.search.limits import allowing
from sparring.util.errors import Resignation, SparringError
from sparring.util.version import VERSION

_SEATS = {"b": 0, "black": 0, "w": 1, "white": 1}
_SYNTAX = "syntax error"


class _Refusal(Exception):
    """It has the words that GTP prescribes."""


def serve(game: Game, request: EngineRequest, find_agent: FindAgent, write: Callable[[str], None]) -> None:
    """Play on standard input and output."""
    GtpServer(game, request, find_agent).serve(sys.stdin or (), write)


class GtpServer:
    def __init__(self, game: Game, request: EngineRequest, find_agent: FindAgent) -> None:
        self._request, self._find_agent, self._seed = request, find_agent, request.seed
        self._agent, self._agents_game = find_agent(request.agents[0], game, self._seed), game
        self._positions, self._settings = [game.start()], Clock()
        self._clocks = [Clock(), Clock()]
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: " ".join(request.name.split()),
            "version": lambda: VERSION,
            "known_command": lambda name: str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": lambda: None,
            "boardsize": self._set_size,
            "clear_board": self._clear,
            "komi": self._set_komi,
            "fixed_handicap": self._fixed_handicap,
            "place_free_handicap": lambda count: self._fixed_handicap(count, most_handicap(self._rules.size)),
            "set_free_handicap": self._free_handicap,
            "play": self._play,
            "genmove": self._generate,
            "kgs-genmove_cleanup": self._generate,
            "reg_genmove": lambda colour: self._generate(colour, plays=False),
            "undo": self._undo,
            "time_settings": self._set_time,
            "time_left": self._set_time_left,
            "final_score": self._final_score,
            "final_status_list": self._final_status,
            "showboard": self._show,
        }

    def serve(self, lines: Iterable[str], write: Callable[[str], None]) -> None:
        """Answer until `quit` or the end of the lines. It compiles first, so that no move has to wait for that."""
        try:
            optionally(self._agent, "prepare")
            for line in lines:
                words = re.sub(r"[\x00-\x08\x0a-\x1f\x7f\ufeff]|#.*", "", line).split()
                number = words.pop(0) if words and re.fullmatch("[0-9]+", words[0]) else ""
                if number or words:
                    sign, answer = self._answer(*words or [""])
                    write(f"{sign}{number} {answer}\n")
                    if (sign, words[:1]) == ("=", ["quit"]):
                        break
        finally:
            optionally(self._agent, "close")

    def _answer(self, name: str, *arguments: str) -> tuple[str, str]:
        if name not in self._commands:
            return "?", "unknown command"
        taken = [one for one in inspect.signature(self._commands[name]).parameters.values() if one.default is one.empty]
        if len(arguments) != len(taken) and not any(one.kind is one.VAR_POSITIONAL for one in taken):
            return "?", _SYNTAX
        try:
            return "=", self._commands[name](*arguments) or ""
        except (_Refusal, SparringError) as error:
            return "?", " ".join(str(error).split())

    @property
    def _position(self) -> Position:
        return self._positions[-1]

    @property
    def _rules(self) -> Go:
        rules = self._position.game.rules
        assert isinstance(rules, Go)
        return rules

    def _player(self) -> Agent:
        """The agent for the present size and komi."""
        if (game := self._position.game) != self._agents_game:
            agent = self._find_agent(self._request.agents[0], game, self._seed)
            optionally(self._agent, "close")
            self._agent, self._agents_game = agent, game
            optionally(agent, "prepare")
        return self._agent

    # The board

    def _set_size(self, size: str) -> None:
        try:
            self._start(Go(int(_number(size, whole=True)), komi=self._rules.komi))
        except SparringError:
            raise _Refusal("unacceptable size") from None
        with contextlib.suppress(SparringError):  # The komi that it needs may be yet to come.
            self._player()

    def _clear(self) -> None:
        self._start(dataclasses.replace(self._rules, handicap=None))

    def _start(self, rules: Go) -> None:
        self._positions, self._seed = [Game(rules).start()], combine(self._seed, 1)
        self._clocks = [dataclasses.replace(self._settings) for _ in range(2)]
        optionally(self._agent, "reset", self._seed)

    def _set_komi(self, points: str) -> None:
        game = Game(dataclasses.replace(self._rules, komi=_number(points)))
        self._positions = [Position(game, one._state, None) for one in self._positions]

    def _fixed_handicap(self, count: str, cut_to: float = math.inf) -> str:
        stones = int(min(_number(count, whole=True), cut_to))
        if not 2 <= stones <= most_handicap(self._rules.size):
            raise _Refusal("invalid number of stones")
        self._free_handicap(*(vertices := self._vertices(handicap_cells(self._rules.size, stones))).split())
        return vertices

    def _free_handicap(self, *vertices: str) -> None:
        rules = self._rules
        cells = {rules.geometry.cell(vertex.lower()) for vertex in vertices}
        if any(rules.cells(self._position._state)):
            raise _Refusal("board not empty")
        if None in cells or not 2 <= len(cells) == len(vertices) < rules.area:
            raise _Refusal("bad vertex list")
        state = rules.set_up([int(cell in cells) for cell in range(rules.area)], 1, {})
        self._positions = [Position(self._position.game, state, None)]

    def _vertices(self, cells: Iterable[int]) -> str:
        return " ".join(self._rules.geometry.name(cell).upper() for cell in cells)

    def _show(self) -> str:
        board, stones = self._rules.geometry, self._rules.cells(self._position._state)
        lines = [
            f"{board.row_name(row):>2} " + " ".join(".XO"[one] for one in stones[row * board.cols :][: board.cols])
            for row in range(board.rows)
        ]
        return "\n".join(["", "   " + " ".join(map(board.col_name, range(board.cols))).upper(), *lines])

    # Moves

    def _turn_of(self, colour: str) -> Position:
        return Position(self._position.game, self._rules.resumed(self._position._state, _seat(colour)), None)

    def _play(self, colour: str, vertex: str) -> None:
        if not re.fullmatch("[a-hj-z][0-9]{1,2}|pass", vertex.lower()):
            raise _Refusal(_SYNTAX)
        try:
            move = (position := self._turn_of(colour)).move(vertex.lower())
        except SparringError:
            raise _Refusal("illegal move") from None
        self._make(position, move)

    def _make(self, position: Position, move: Move) -> None:
        if position.game == self._agents_game:
            optionally(self._agent, "observe", position, move)
        self._positions.append(position.play(move))

    def _generate(self, colour: str, *, plays: bool = True) -> str:
        position, agent, clock = self._turn_of(colour), self._player(), self._clocks[_seat(colour)]
        seconds, began = clock.allowance(self._rules.cells(position._state).count(EMPTY)), time.monotonic()
        try:
            with allowing(seconds) if seconds < math.inf else contextlib.nullcontext():
                move = ask(Entrant(self._request.agents[0], agent), position)
        except Resignation:
            return "resign"
        if plays:
            clock.spend(time.monotonic() - began)
            self._make(position, move)
        return "pass" if move == "pass" else str(move).upper()

    def _undo(self) -> None:
        if len(self._positions) == 1:
            raise _Refusal("cannot undo")
        self._positions.pop()

    def _set_time(self, main: str, period: str, stones: str) -> None:
        self._settings = Clock(_number(main), _number(period), int(_number(stones, whole=True)))
        self._clocks = [dataclasses.replace(self._settings) for _ in range(2)]

    def _set_time_left(self, colour: str, seconds: str, stones: str) -> None:
        clock = self._clocks[_seat(colour)]
        clock.left, clock.stones_left = _number(seconds), int(_number(stones, whole=True))
        clock.period *= bool(clock.stones)  # There is a limit, even if `time_settings` never came.

    # The end

    def _final_score(self) -> str:
        counter = self._rules.counter(self._position._state)
        black, white = (tally.total for tally in counter.count(counter.dead()).tallies)
        return f"{'BW'[white > black]}+{abs(black - white):g}" if black != white else "0"

    def _final_status(self, status: str) -> str:
        """Stones in seki count as alive."""
        if status.lower() not in ("alive", "dead", "seki"):
            raise _Refusal(_SYNTAX)
        counter = self._rules.counter(self._position._state)
        chains, dead = {counter.chain(cell) for cell in range(self._rules.area)} - {frozenset()}, counter.dead()
        listed = [sorted(chain) for chain in chains if status.lower() == ("dead" if chain <= dead else "alive")]
        return "\n".join(map(self._vertices, sorted(listed)))


def _seat(colour: str) -> int:
    if colour.lower() not in _SEATS:
        raise _Refusal(_SYNTAX)
    return _SEATS[colour.lower()]


def _number(text: str, *, whole: bool = False) -> float:
    if not re.fullmatch(r"[0-9]{1,9}" if whole else r"[-+]?(?:[0-9]{1,9}\.?[0-9]*|\.[0-9]+)", text):
        raise _Refusal(_SYNTAX)
    return float(text)
