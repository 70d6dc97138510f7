"""Game opponents that teach themselves on a laptop, then play you.

The names in `__all__` are the public API. The subpackages, and every name that starts with an underscore, are
private and change without notice.
"""

import importlib as _importlib
import typing as _typing

from sparring.util.version import VERSION as _VERSION

if _typing.TYPE_CHECKING:
    from sparring.api import agent, game, match, read_pdn, search_agent, tournament, train, write_pdn
    from sparring.arena.game_records import GameRecord
    from sparring.arena.results import AgentResult, Length, MatchResult, Rating, SeatResult, TournamentResult
    from sparring.arena.sprt import Sprt
    from sparring.core.agent import Agent, MoveValue
    from sparring.core.geometry import Geometry, Look, Symmetry
    from sparring.core.position import Game, Move, Position
    from sparring.core.proof import Proof
    from sparring.core.rules import CHANCE, OVER, Moves, Rules, State
    from sparring.games.draughts.pdn.games import PdnGame, PdnMove
    from sparring.interop.api import (
        gymnasium_env,
        openspiel_agent,
        openspiel_bot,
        openspiel_game,
        pettingzoo_env,
        policy_agent,
        vector_env,
    )
    from sparring.learn.own_learner import Learned
    from sparring.learn.trained import TrainedAgent
    from sparring.search.mcts.batched_agent import SearchAgent, SearchResult
    from sparring.util.errors import (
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

__version__ = _VERSION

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
    "GameRecord",
    "Geometry",
    "IllegalMoveError",
    "Learned",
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
    "SearchAgent",
    "SearchResult",
    "SeatResult",
    "SettingError",
    "SparringError",
    "Sprt",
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
    "search_agent",
    "tournament",
    "train",
    "vector_env",
    "write_pdn",
]

# Searched in order, lightest first. Importing on first use keeps `sparring --help` clear of NumPy and Numba.
_HOMES = (
    "util.errors",
    "core.geometry",
    "core.proof",
    "core.rules",
    "core.position",
    "core.agent",
    "arena.results",
    "arena.game_records",
    "games.draughts.pdn.games",
    "learn.own_learner",
    "search.mcts.batched_agent",
    "api",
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
