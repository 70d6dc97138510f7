"""Which solver a game gets."""

from sparring.core.position import Game
from sparring.games.draughts.rules import Draughts
from sparring.search.draughts.solver import DraughtsSolver
from sparring.search.solver import Perfect, SolverSettings

_TUNED: dict[type, type[DraughtsSolver]] = {Draughts: DraughtsSolver}


def solver_for(game: Game, settings: SolverSettings) -> Perfect | DraughtsSolver:
    return _TUNED.get(type(game._rules), Perfect)(game, settings)
