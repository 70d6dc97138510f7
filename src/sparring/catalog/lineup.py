"""Turns the agents that a user lists into objects with names."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from sparring.catalog.agents import HUMAN, find_agent
from sparring.core.agent import Agent, Entrant, optionally
from sparring.core.errors import SettingError
from sparring.core.language import tr, trn
from sparring.core.position import Game
from sparring.games.tiles.rules import Tiles
from sparring.learn.trained import TrainedAgent

AgentLike = Agent | str | os.PathLike[str]


def listed(agents: AgentLike | Sequence[AgentLike]) -> list[AgentLike]:
    """One agent, or several, as a list."""
    return list(agents) if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]


def check_seats(game: Game, count: int) -> None:
    """Refuse the wrong number of agents."""
    if count == game.seats:
        return
    seats = ", ".join(tr(game._rules.seat_name(seat)) for seat in range(game.seats))
    cause = trn(
        "{game} takes {count} agent ({seats}), not {given}.",
        "{game} takes {count} agents ({seats}), not {given}.",
        game.seats,
        game=game,
        seats=seats,
        given=count,
    )
    placing = isinstance(game._rules, Tiles) and (game.seats, count) == (1, 2)
    remedy = (
        tr("For the second to place the tiles, add evil=blind to the game.")
        if placing
        else tr("Give one for each seat.")
    )
    raise SettingError(f"{cause} {remedy}")


def fill_seats(game: Game, agents: Sequence[str], opponent: str = "best") -> list[str]:
    """If seats are left over, a person takes the first and the `opponent` the rest."""
    names = [HUMAN if name.strip().lower() == HUMAN else name for name in agents]
    if len(names) < game.seats and HUMAN not in names:
        names.insert(0, HUMAN)
    names += [opponent] * (game.seats - len(names))
    check_seats(game, len(names))
    return names


@contextlib.contextmanager
def lineup(game: Game, agents: Sequence[AgentLike], seed: int) -> Iterator[list[Entrant]]:
    """Each agent with its name. Those made here from a name are closed afterwards."""
    with contextlib.ExitStack() as stack:
        found = []
        for agent in agents:
            if isinstance(agent, str | os.PathLike):
                found.append(Entrant(os.fspath(agent), find_agent(agent, game, seed)))
                stack.callback(optionally, found[-1].agent, "close")
            elif isinstance(agent, TrainedAgent):
                found.append(Entrant(agent.learner, agent.spawn()))
            elif isinstance(agent, type):
                raise SettingError(tr("{name} is a class. Give an instance of it: {name}().", name=agent.__name__))
            elif callable(getattr(agent, "choose", None)):
                found.append(Entrant(str(getattr(agent, "name", type(agent).__name__)), agent))
            else:
                raise SettingError(
                    tr(
                        "{agent!r} is not an agent. Give a name, a file, or an object with choose(position).",
                        agent=agent,
                    )
                )
        yield found
