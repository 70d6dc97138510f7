"""Game opponents that teach themselves on a laptop, then play you.

The names in `__all__` are the public API. The subpackages, and every name that starts with an underscore, are
private and change without notice.
"""

import importlib as _importlib
import typing as _typing

if _typing.TYPE_CHECKING:
    from sparring.arena.results import AgentResult, Length, MatchResult, Rating, SeatResult, TournamentResult
    from sparring.catalog.api import agent, game, match, read_pdn, tournament, train, write_pdn
    from sparring.core.agent import Agent, MoveValue
    from sparring.core.errors import (
        AgentError,
        AmbiguousMoveError,
        ClusterError,
        FileError,
        GameError,
        IllegalMoveError,
        MalformedMoveError,
        PositionError,
        SettingError,
        SparringError,
        UnsolvedError,
    )
    from sparring.core.geometry import Geometry, Look, Symmetry
    from sparring.core.position import Game, Move, Position
    from sparring.core.proof import Proof
    from sparring.core.rules import CHANCE, OVER, Moves, Rules, State
    from sparring.formats.pdn.games import PdnGame, PdnMove
    from sparring.interop.api import (
        gymnasium_env,
        openspiel_agent,
        openspiel_bot,
        openspiel_game,
        pettingzoo_env,
        policy_agent,
        vector_env,
    )
    from sparring.learn.trained import TrainedAgent

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "OVER",
    "Agent",
    "AgentError",
    "AgentResult",
    "AmbiguousMoveError",
    "ClusterError",
    "FileError",
    "Game",
    "GameError",
    "Geometry",
    "IllegalMoveError",
    "Length",
    "Look",
    "MalformedMoveError",
    "MatchResult",
    "Move",
    "MoveValue",
    "Moves",
    "PdnGame",
    "PdnMove",
    "Position",
    "PositionError",
    "Proof",
    "Rating",
    "Rules",
    "SeatResult",
    "SettingError",
    "SparringError",
    "State",
    "Symmetry",
    "TournamentResult",
    "TrainedAgent",
    "UnsolvedError",
    "agent",
    "game",
    "gymnasium_env",
    "match",
    "openspiel_agent",
    "openspiel_bot",
    "openspiel_game",
    "pettingzoo_env",
    "policy_agent",
    "read_pdn",
    "tournament",
    "train",
    "vector_env",
    "write_pdn",
]

# Searched in order, lightest first. Importing on first use keeps `sparring --help` clear of NumPy and Numba.
_HOMES = (
    "core.errors",
    "core.geometry",
    "core.proof",
    "core.rules",
    "core.position",
    "core.agent",
    "arena.results",
    "formats.pdn.games",
    "catalog.api",
    "interop.api",
)

if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            names = vars(_importlib.import_module(f"sparring.{home}"))
            if name in names:
                return globals().setdefault(name, names[name])
        raise AttributeError(f"module 'sparring' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted(__all__)
