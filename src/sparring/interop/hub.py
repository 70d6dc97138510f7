"""Answers the Hub protocol for any draughts agent."""

import contextlib
import dataclasses
import math
import threading
import time
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping

import sparring
from sparring.catalog.agents import find_agent
from sparring.core.agent import Agent, Entrant, ask, optionally
from sparring.core.errors import PositionError, SettingError, SparringError
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import combine
from sparring.core.settings import build, read_value
from sparring.core.units import Seconds
from sparring.formats import hub
from sparring.formats.pdn.tags import played_on
from sparring.games.draughts.rules import Draughts, laws_of
from sparring.games.draughts.state import board_in, new_state
from sparring.games.draughts.variants import Name
from sparring.search.draughts.engine import Engine
from sparring.search.draughts.scores import DECIDED, MAN, plies_to_end
from sparring.search.draughts.searcher import Finding
from sparring.search.draughts.stack import DEEPEST
from sparring.search.limits import Limits

Arguments = Mapping[str, str]

_MOVES_TO_GO = 25  # Where the clock does not say.
_RESERVE_SECONDS = 0.05  # Kept on the clock for the delays of the line.
_HEARTBEAT_SECONDS = 3.0
_GLANCE = Limits(sims=2000)  # For the score of a move that needs no thought.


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


class HubServer:
    """A search runs on a thread of its own, so that `stop` and `ping` are heard meanwhile."""

    def __init__(self, game: Game, agent: str, name: str, seed: int, write: Callable[[str], None]) -> None:
        if not isinstance(game._rules, Draughts) or game._rules.huffing:
            raise SettingError(f"There is no protocol for {game}. Name draughts without huffing, 2584 or 2048.")
        self._game, self._agent_name, self._name, self._seed, self._write = game, agent, name, seed, write
        self._agent: Agent = find_agent(agent, game, seed)
        self._position: Position | None = game.start()
        self._level: Arguments = {}
        self._thinker: threading.Thread | None = None
        self._stop, self._writing = threading.Event(), threading.Lock()
        self._deadline, self._endless = math.inf, False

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
            for command, arguments in map(hub.read_line, lines):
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
        if self._thinker and not unless:
            if self._endless:
                self._stop.set()
            self._thinker.join()

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except SparringError as error:
            self._say("error", {"message": str(error).replace("=", " ")})

    def _say(self, command: str, arguments: Mapping[str, object] | None = None) -> None:
        with self._writing:
            self._write(hub.write_line(command, arguments or {}))

    def _introduce(self, _: Arguments) -> None:
        self._say("id", {"name": self._name.replace("=", " "), "version": sparring.__version__})
        variants = " ".join(typing.get_args(Name))
        self._say(
            "param", {"name": "variant", "value": laws_of(self._game._rules).name, "type": "enum", "values": variants}
        )
        self._say("wait")

    def _set(self, arguments: Arguments) -> None:
        if arguments.get("name") == "variant":
            game = Game(build(Draughts, "draughts", {"variant": arguments.get("value", "")}))
            agent = find_agent(self._agent_name, game, self._seed)
            optionally(self._agent, "close")
            self._game, self._agent, self._position = game, agent, game.start()

    def _initialise(self, _: Arguments) -> None:
        """The first start compiles. It says so now and then, so as not to be taken for hung."""
        ready = threading.Event()

        def beat() -> None:
            while not ready.wait(_HEARTBEAT_SECONDS):
                self._say("init", {"message": "compiling and building tables, the first time only"})

        heart = threading.Thread(target=beat, daemon=True)
        heart.start()
        try:
            optionally(self._agent, "prepare")
        finally:
            ready.set()
            heart.join()
        self._say("ready")

    def _new_game(self, _: Arguments) -> None:
        self._seed = combine(self._seed, 1)
        optionally(self._agent, "reset", self._seed)

    def _set_position(self, arguments: Arguments) -> None:
        self._position, self._level = None, {}
        variant = laws_of(self._game._rules)
        state = new_state(variant, hub.read_board(variant, arguments.get("pos", "")))
        position = Position(self._game, state, None)
        for text in arguments.get("moves", "").split():
            position = played_on(position.play(hub.read_move(position, text)))
        self._position = position

    def _set_level(self, arguments: Arguments) -> None:
        """Limits add up until the next `pos`, as in Scan. `infinite` lifts those before it."""
        limits_of(arguments)  # A line with a bad value changes nothing.
        self._level = arguments if "infinite" in arguments else {**self._level, **arguments}

    def _start_clock(self, _: Arguments) -> None:
        limits = limits_of(self._level)
        self._deadline, self._endless = time.monotonic() + ((limits and limits.time) or 1.0), False

    def _go(self, arguments: Arguments) -> None:
        if self._position is None or self._position.over:
            raise PositionError("There is no position with a move to make. Send one with pos.")
        limits, ponders = limits_of(self._level), "ponder" in arguments
        if ponders:
            limits = dataclasses.replace(limits or Limits(), time=None, depth=(limits and limits.depth) or DEEPEST)
        self._stop.clear()
        self._deadline, self._endless = math.inf, limits == Limits(depth=DEEPEST)
        job = self._position, limits, "analyze" in arguments
        self._thinker = threading.Thread(target=self._think, args=job, daemon=True)
        self._thinker.start()

    def _think(self, position: Position, limits: Limits | None, analyses: bool) -> None:
        with self._reporting():
            if isinstance(self._agent, Engine):
                known = None if analyses or (limits and limits.depth == 1) else self._agent._at_once(position)
                line = self._search(self._agent, position, _GLANCE if known else limits, known)
            else:
                line = [ask(Entrant(self._agent_name, self._agent), position)]
            self._say("done", dict(zip(("move", "ponder"), _written(position, line), strict=False)))

    def _search(self, engine: Engine, position: Position, limits: Limits | None, only: Move | None) -> list[Move]:
        began, told = time.monotonic(), 0

        def tell(finding: Finding) -> list[Move]:
            line, seconds = engine.line(position, position._move_of(finding.move)), time.monotonic() - began
            facts = {"depth": finding.depth, "score": f"{_in_men(finding.score):.2f}", "nodes": finding.nodes}
            speed = {"time": f"{seconds:.3f}", "nps": f"{finding.nodes / max(seconds, 1e-6) / 1e6:.1f}"}
            self._say("info", facts | speed | {"pv": " ".join(_written(position, line))})
            return line

        def watch(finding: Finding) -> bool:
            nonlocal told
            if finding.depth > told and time.monotonic() - began > 0.1:
                told = finding.depth
                tell(finding)
            return not self._stop.is_set() and time.monotonic() < self._deadline

        return tell(engine._think(position, limits, watch, only))


def _in_men(score: int) -> float:
    """A forced win is 100 men, less a hundredth for each ply."""
    if abs(score) > DECIDED:
        return math.copysign(100 - plies_to_end(score) / 100, score)
    return score / MAN


def _written(position: Position, line: list[Move]) -> list[str]:
    return list(hub.write_moves(laws_of(position.game._rules), board_in(position._state), (one._code for one in line)))
