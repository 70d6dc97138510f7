"""Turns the agents that a user lists into objects with names."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from sparring.catalog.agents import HUMAN, find_agent
from sparring.core.agent import Agent, Entrant, optionally
from sparring.core.position import Game
from sparring.games.registry import profile_of
from sparring.util.errors import SettingError
from sparring.util.language import tr, trn

AgentLike = Agent | str | os.PathLike[str]


def listed(agents: AgentLike | Sequence[AgentLike]) -> list[AgentLike]:
    """One agent, or several, as a list."""
    return list(agents) if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]


def check_seats(game: Game, count: int) -> None:
    """Refuse the wrong number of agents."""
    if count == game.seats:
        return
    seats = ", ".join(tr(game.rules.seat_name(seat)) for seat in range(game.seats))
    cause = trn(
        "{game} takes {count} agent ({seats}), not {given}.",
        "{game} takes {count} agents ({seats}), not {given}.",
        game.seats,
        game=game,
        seats=seats,
        given=count,
    )
    raise SettingError(f"{cause} {profile_of(game).seating_advice(count)}")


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
            else:
                found.append(_named(agent))
        yield found


def _named(agent: Agent) -> Entrant:
    from sparring.learn.trained import TrainedAgent

    if isinstance(agent, TrainedAgent):
        return Entrant(agent.learner, agent.spawn())
    if isinstance(agent, type):
        raise SettingError(tr("{name} is a class. Give an instance of it: {name}().", name=agent.__name__))
    if not callable(getattr(agent, "choose", None)):
        raise SettingError(
            tr("{agent!r} is not an agent. Give a name, a file, or an object with choose(position).", agent=agent)
        )
    return Entrant(str(getattr(agent, "name", type(agent).__name__)), agent)
