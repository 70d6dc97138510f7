"""What an agent is, and what it may also do."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Protocol

from sparring.core.errors import AgentError, PositionError, SparringError
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import Stream, combine, stream, uniform
from sparring.core.rules import CHANCE


class Agent(Protocol):
    """Anything that chooses moves. It needs only `choose`, and may also have:

    - `reset(seed)`, called before each game;
    - `observe(position, move)`, called with every move of the game and the position that it was made in;
    - `spawn()`, which returns a copy for another thread. Without it, a match runs on one thread;
    - `close()`, called by whoever made the agent, after its last game;
    - `analyse(position)`, which returns a `MoveValue` for each legal move, the best first.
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
    except Exception as error:
        raise AgentError(f"{type(agent).__name__} raised {error!r}. Mend its {method}().") from error


def choices(position: Position, game: Game | None = None) -> list[Move]:
    """The legal moves of a position in which a seat has to decide. An agent made for one game passes `game`."""
    if not isinstance(position, Position):
        raise PositionError(f"{position!r} is not a position. Read text with game.parse(text) first.")
    if game is not None and position.game != game:
        raise PositionError(f"This agent was made for {game}, not {position.game}. Make one for that game.")
    if position.over:
        raise PositionError("The game is over, so there is no move to choose. Give an unfinished position.")
    if position.turn == CHANCE:
        raise PositionError("It is chance's turn, so there is no move to choose. Give a position with a seat to move.")
    return position.moves()


def ask(entrant: Entrant, position: Position) -> Move:
    """The agent's move. If it fails or cheats, the error names it."""
    name, agent = entrant
    try:
        answer = agent.choose(position)
    except SparringError:
        raise
    except Exception as error:
        raise AgentError(f"{name} raised {error!r} in the position {position}. Mend its choose().") from error
    try:
        return position.move(answer)
    except SparringError as error:
        raise AgentError(f"{name} chose no legal move in the position {position}. {error}") from error


def begin(agents: Sequence[object], seed: int) -> Stream:
    """Reset each seat's agent for the game with this seed. Returns chance's own random numbers."""
    for seat, agent in enumerate(agents):
        optionally(agent, "reset", combine(seed, seat))
    return stream(combine(seed, CHANCE))


def announce(agents: Sequence[object], position: Position, move: Move) -> None:
    """Let every agent observe a move, once even if it holds several seats."""
    for agent in {id(agent): agent for agent in agents}.values():
        optionally(agent, "observe", position, move)


def roll(position: Position, chance: Stream) -> Move:
    """Chance's move."""
    spot, moves = uniform(chance), position.moves()
    return next(
        (move for move, end in zip(moves, accumulate(position.chances()), strict=True) if spot < end), moves[-1]
    )
