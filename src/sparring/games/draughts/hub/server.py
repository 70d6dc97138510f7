"""Answers the Hub protocol for any draughts agent."""

import contextlib
import dataclasses
import logging
import math
import sys
import threading
import time
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping

from sparring.core.agent import Agent, Entrant, ask, optionally
from sparring.core.position import Game, Move, Position
from sparring.core.random import combine
from sparring.games.draughts.evaluation import MAN
from sparring.games.draughts.hub import protocol
from sparring.games.draughts.pdn.tags import played_on, position_of
from sparring.games.draughts.rules import Draughts, variant_of
from sparring.games.draughts.state import board_in
from sparring.games.draughts.variants import Name
from sparring.games.profile import EngineRequest, FindAgent
from sparring.search.limits import Limits
from sparring.search.pvs.engine import Engine
from sparring.search.pvs.scores import DECIDED, plies_to_end
from sparring.search.pvs.searcher import SearchResult
from sparring.search.pvs.stack import DEEPEST
from sparring.util.errors import PositionError, SparringError
from sparring.util.settings import build, read_value
from sparring.util.threads import start_daemon
from sparring.util.units import Seconds
from sparring.util.version import VERSION

Arguments = Mapping[str, str]

_MOVES_TO_GO = 25  # Where the clock does not say.
_RESERVE_SECONDS = 0.05  # Kept on the clock for the delays of the line.
_HEARTBEAT_SECONDS = 3.0
_QUICK_SEARCH = Limits(sims=2000)  # For the score of a move that needs no thought.


def limits_of(level: Arguments) -> Limits | None:
    """What the arguments of `level` allow for one move, all at once, or None if they ask for nothing that is known."""
    numbers = {
        name: read_value(name, level[name], float)
        for name in ("move-time", "time", "inc", "moves", "depth", "nodes")
        if name in level
    }
    seconds = numbers.get("move-time")
    if "time" in numbers:
        increment = max(numbers.get("inc", 0), 0)
        left = numbers["time"] + increment - _RESERVE_SECONDS
        share = left / max(1, numbers.get("moves") or _MOVES_TO_GO) + 0.75 * increment
        seconds = min(share, 0.8 * left, numbers.get("move-time", math.inf))
    depth = numbers.get("depth", DEEPEST if "infinite" in level else None)
    limits = Limits(
        time=None if seconds is None else Seconds(max(seconds, 0.001)),
        sims=max(1, min(int(numbers["nodes"]), 10**12)) if "nodes" in numbers else None,
        depth=None if depth is None else max(1, min(int(depth), DEEPEST)),
    )
    return None if limits == Limits() else limits


def serve(game: Game, request: EngineRequest, find_agent: FindAgent, write: Callable[[str], None]) -> None:
    """Play on standard input and output."""
    server = HubServer(game, request, find_agent, write)
    if not sys.stderr.isatty():  # Programs read it together with the protocol.
        logging.getLogger("sparring").setLevel(logging.ERROR)
    try:
        server.serve(sys.stdin or ())
    finally:
        logging.getLogger("sparring").setLevel(logging.NOTSET)


class HubServer:
    """A search runs on a thread of its own, so that `stop` and `ping` are heard meanwhile."""

    def __init__(self, game: Game, request: EngineRequest, find_agent: FindAgent, write: Callable[[str], None]) -> None:
        self._game, self._find_agent, self._write = game, find_agent, write
        self._agent_name, self._name, self._seed = request.agents[0], request.name, request.seed
        self._agent: Agent = find_agent(self._agent_name, game, self._seed)
        self._position: Position | None = game.start()
        self._level: Arguments = {}
        self._search_thread: threading.Thread | None = None
        self._stop, self._writing = threading.Event(), threading.Lock()
        self._deadline, self._infinite = math.inf, False

    def serve(self, lines: Iterable[str]) -> None:
        """Answer until `quit` or the end of the lines. Commands that it does not know are ignored, as Hub asks."""
        handlers: dict[str, Callable[[Arguments], object]] = {
            "hub": self._introduce,
            "set-param": self._set,
            "init": self._initialise,
            "new-game": self._new_game,
            "pos": self._set_position,
            "level": self._set_level,
            "go": self._go,
            "ping": lambda _: self._say("pong"),
            "ponder-hit": self._start_clock,
            "stop": lambda _: self._stop.set(),
        }
        try:
            for command, arguments in map(protocol.read_line, lines):
                if command == "quit":
                    break
                if command in handlers:
                    self._wait(unless=command in ("ping", "ponder-hit", "stop"))
                    with self._reporting():
                        handlers[command](arguments)
            self._wait()
        finally:
            self._stop.set()
            optionally(self._agent, "close")

    def _wait(self, unless: bool = False) -> None:
        """Let the search end. A piped script gets its answer, but a search without a limit is stopped."""
        if self._search_thread and not unless:
            if self._infinite:
                self._stop.set()
            self._search_thread.join()

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except SparringError as error:
            self._say("error", {"message": str(error).replace("=", " ")})

    def _say(self, command: str, arguments: Mapping[str, object] | None = None) -> None:
        with self._writing:
            self._write(protocol.write_line(command, arguments or {}))

    def _introduce(self, _: Arguments) -> None:
        self._say("id", {"name": self._name.replace("=", " "), "version": VERSION})
        variants = " ".join(typing.get_args(Name))
        self._say(
            "param", {"name": "variant", "value": variant_of(self._game.rules).name, "type": "enum", "values": variants}
        )
        self._say("wait")

    def _set(self, arguments: Arguments) -> None:
        if arguments.get("name") == "variant":
            asked, ours = arguments.get("value", ""), {scans: name for name, scans in protocol.SCAN_NAMES.items()}
            game = Game(build(Draughts, "draughts", {"variant": ours.get(asked, asked)}))
            agent = self._find_agent(self._agent_name, game, self._seed)
            optionally(self._agent, "close")
            self._game, self._agent, self._position = game, agent, game.start()

    def _initialise(self, _: Arguments) -> None:
        """The first start compiles. It says so now and then, so as not to be taken for hung."""
        ready = threading.Event()

        def beat() -> None:
            while not ready.wait(_HEARTBEAT_SECONDS):
                self._say("init", {"message": "compiling and building tablebases, the first time only"})

        heartbeat = start_daemon(beat)
        try:
            optionally(self._agent, "prepare")
        finally:
            ready.set()
            heartbeat.join()
        self._say("ready")

    def _new_game(self, _: Arguments) -> None:
        self._seed = combine(self._seed, 1)
        optionally(self._agent, "reset", self._seed)

    def _set_position(self, arguments: Arguments) -> None:
        self._position, self._level = None, {}
        position = position_of(self._game, protocol.read_board(variant_of(self._game.rules), arguments.get("pos", "")))
        for text in arguments.get("moves", "").split():
            position = played_on(position.play(protocol.read_move(position, text)))
        self._position = position

    def _set_level(self, arguments: Arguments) -> None:
        """Limits add up until the next `pos`, as in Scan. `infinite` lifts those before it."""
        limits_of(arguments)  # A line with a bad value changes nothing.
        self._level = arguments if "infinite" in arguments else {**self._level, **arguments}

    def _start_clock(self, _: Arguments) -> None:
        limits = limits_of(self._level)
        self._deadline, self._infinite = time.monotonic() + ((limits and limits.time) or 1.0), False

    def _go(self, arguments: Arguments) -> None:
        if self._position is None or self._position.over:
            raise PositionError("There is no position with a move to make. Send one with pos.")
        limits, ponders = limits_of(self._level), "ponder" in arguments
        if ponders:
            limits = dataclasses.replace(limits or Limits(), time=None, depth=(limits and limits.depth) or DEEPEST)
        self._stop.clear()
        self._deadline, self._infinite = math.inf, limits == Limits(depth=DEEPEST)
        self._search_thread = start_daemon(self._think, self._position, limits, "analyze" in arguments)

    def _think(self, position: Position, limits: Limits | None, analyses: bool) -> None:
        with self._reporting():
            if isinstance(self._agent, Engine):
                known = None if analyses or (limits and limits.depth == 1) else self._agent.without_search(position)
                line = self._search(self._agent, position, _QUICK_SEARCH if known else limits, known)
            else:
                line = [ask(Entrant(self._agent_name, self._agent), position)]
            self._say("done", dict(zip(("move", "ponder"), _written(position, line), strict=False)))

    def _search(self, engine: Engine, position: Position, limits: Limits | None, only: Move | None) -> list[Move]:
        began, reported = time.monotonic(), 0

        def report(result: SearchResult) -> list[Move]:
            line, seconds = engine.line(position, position._move_of(result.move)), time.monotonic() - began
            facts = {"depth": result.depth, "score": f"{_in_men(result.score):.2f}", "nodes": result.nodes}
            speed = {"time": f"{seconds:.3f}", "nps": f"{result.nodes / max(seconds, 1e-6) / 1e6:.1f}"}
            self._say("info", facts | speed | {"pv": " ".join(_written(position, line))})
            return line

        def watch(result: SearchResult) -> bool:
            nonlocal reported
            if result.depth > reported and time.monotonic() - began > 0.1:
                reported = result.depth
                report(result)
            return not self._stop.is_set() and time.monotonic() < self._deadline

        return report(engine.think(position, limits, watch, only))


def _in_men(score: int) -> float:
    """A forced win is 100 men, less a hundredth for each ply."""
    if abs(score) > DECIDED:
        return math.copysign(100 - plies_to_end(score) / 100, score)
    return score / MAN


def _written(position: Position, line: list[Move]) -> list[str]:
    variant, board = variant_of(position.game.rules), board_in(position._state)
    return list(protocol.write_moves(variant, board, (move._code for move in line)))
