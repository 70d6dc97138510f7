"""What an agent is, and what it may also do."""

import traceback
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from sparring.core.position import Game, Move, Position
from sparring.core.random import Stream, combine, stream
from sparring.core.rules import CHANCE, Rules
from sparring.core.steps import draw_by_odds
from sparring.util.errors import (
    AgentError,
    Forfeit,
    GameError,
    PositionError,
    Resignation,
    SparringError,
    UnsolvedError,
)
from sparring.util.language import tr
from sparring.util.user_code import blame, cause, is_users, rules_failed

LINE_PLIES = 12  # The longest line of play that an analysis gives.


class Agent(Protocol):
    """Anything that chooses moves. It needs only `choose`, and may also have:

    - `reset(seed)`, called before each game;
    - `observe(position, move)`, called with every move of the game and the position that it was made in;
    - `set_clock(seconds, increment)`, called before each of its moves in a match with clocks;
    - `spawn()`, which returns a copy for another thread. Without it, a match runs on one thread;
    - `close()`, called by whoever made the agent, after its last game;
    - `analyse(position)`, which returns a `MoveValue` for each legal move, the best first;
    - `line(position, move)`, which returns the play that its last analysis expects, from that move on;
    - `proof(position, move)`, which returns a `Proof` if its last analysis has settled that move's result;
    - `expected_margin(position, move)`, which returns the final lead that its last analysis expects, or None;
    - `explain(position, move)`, which returns its reason for a move, in words.
    """

    def choose(self, position: Position) -> Move | str:
        """A legal move, or its text."""
        ...


class Entrant(NamedTuple):
    """An agent, with the name that the user knows it by."""

    name: str
    agent: Agent


class MoveValue(NamedTuple):
    """A move, and the final score that the mover can expect after it."""

    move: Move
    value: float


def optionally(agent: object, method: str, *args: object) -> Any:
    """Call one of an agent's optional methods, if it has it."""
    if not hasattr(agent, method):
        return None
    try:
        return getattr(agent, method)(*args)
    except SparringError:
        raise
    except (Exception, SystemExit) as error:
        raise _failure(getattr(agent, "__name__", type(agent).__name__), method, error) from error


def spawned(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Copies for another thread."""
    return [Entrant(name, optionally(agent, "spawn")) for name, agent in entrants]


def _failure(name: str, method: str, error: BaseException, where: str = "") -> SparringError:
    """An error that blames the code at fault: the rules, a user's agent, or neither."""
    place = blame(error)
    if from_rules(error):
        return rules_failed(place, error)
    if place:
        return AgentError(f"{name} raised {cause(error)} ({place}){where}. Mend its {method}().")
    if isinstance(error, SparringError):
        return AgentError(tr("{name} could not move. {cause}", name=name, cause=error))
    return AgentError(f"{name} raised {cause(error)} in its {method}(){where}.")


def best_first(moves: Sequence[Move], values: Sequence[float]) -> list[MoveValue]:
    """The moves with their values. Equals keep their order."""
    return sorted(map(MoveValue, moves, values), key=lambda entry: -entry.value)


def choices(position: Position, game: Game | None = None) -> list[Move]:
    """The legal moves of a position in which a seat has to decide. An agent made for one game passes `game`."""
    if not isinstance(position, Position):
        raise PositionError(
            tr("{position!r} is not a position. Read text with game.parse(text) first.", position=position)
        )
    if game is not None and position.game != game:
        raise PositionError(
            tr("This agent was made for {game}, not {other}. Make one for that game.", game=game, other=position.game)
        )
    if position.over:
        raise PositionError(tr("The game is over, so there is no move to choose. Give an unfinished position."))
    if position.turn == CHANCE:
        raise PositionError(
            tr("It is chance's turn, so there is no move to choose. Give a position with a seat to move.")
        )
    return position.moves()


def ask(entrant: Entrant, position: Position) -> Move:
    """The agent's move. If it fails or cheats, the error names it."""
    name, agent = entrant
    try:
        answer = agent.choose(position)
    except GameError:
        raise
    except Resignation:
        raise Resignation(tr("{seat} resigned.", seat=name)) from None
    except Forfeit as error:
        raise Forfeit(f"{name} loses, since it {error}.") from error
    except UnsolvedError as error:
        raise UnsolvedError(f"{name} could not move. {error}") from error
    except (Exception, SystemExit) as error:
        raise _failure(name, "choose", error, f" in the position {position._without_history()!r}") from error
    try:
        return position.move(answer)
    except SparringError as error:
        raise AgentError(
            f"{name} chose no legal move in the position {position._without_history()!r}. {error}"
        ) from error


def begin(agents: Sequence[object], seed: int) -> Stream:
    """Reset each seat's agent for the game with this seed. Returns chance's own random numbers."""
    for seat, agent in enumerate(agents):
        optionally(agent, "reset", combine(seed, seat))
    return stream(combine(seed, CHANCE))


def announce(agents: Sequence[object], position: Position, move: Move) -> None:
    """Let every agent observe a move, once even if it holds several seats."""
    for agent in {id(agent): agent for agent in agents}.values():
        optionally(agent, "observe", position, move)


def too_long(game: Game) -> GameError:
    return GameError(
        f"A game of {game} outran its cap of {game.rules.max_plies:,} moves. "
        "Raise max_plies, or have the rules end games that go round in circles."
    )


def roll(position: Position, chance: Stream) -> Move:
    """Chance's move."""
    moves = position.moves()
    codes = np.array([move._code for move in moves], np.int64)
    return moves[draw_by_odds(position.game.rules, position._state, codes, len(moves), chance)]


def from_rules(error: BaseException) -> bool:
    """Whether the error came out of a method of a user's game, whoever called it."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__) if is_users(frame))
    return any(isinstance(frame.f_locals.get(name), Rules) for frame in frames for name in frame.f_code.co_varnames[:1])
