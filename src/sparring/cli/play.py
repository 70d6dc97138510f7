"""`sparring play`."""

import functools
from typing import Annotated

import typer

from sparring.cli import options, output
from sparring.util.settings import require


def play(
    game: options.GameName,
    agents: options.Seats = None,
    text: options.PositionText = None,
    pace: Annotated[
        float | None, options.number("Moves a second when you only watch. By default it starts slowly and speeds up.")
    ] = None,
    hint: Annotated[str, typer.Option(metavar="AGENT", help="Who gives hints.")] = "best",
    record: options.RecordFile = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Play in the terminal, or watch an agent play."""
    from sparring.catalog.agents import HUMAN, find_agent
    from sparring.catalog.lineup import fill_seats, lineup
    from sparring.cli.terminal.person import Person
    from sparring.cli.terminal.screen import open_screen
    from sparring.cli.terminal.watcher import Watcher
    from sparring.core.agent import Entrant, optionally
    from sparring.core.random import seed_or_new
    from sparring.runs.recording import recording
    from sparring.table.autosave import autosaving
    from sparring.table.sitting import Sitting
    from sparring.table.status import as_played
    from sparring.table.warm_up import answering_at_once

    require("--pace", pace, 0.01, 1_000_000)
    repeatable = seed is not None
    position, seed = options.position(game, text), seed_or_new(seed)
    chosen = position.game
    names = fill_seats(chosen, agents or ())
    adviser = functools.cache(lambda: Entrant(hint, find_agent(hint, chosen, seed)))
    if HUMAN in names and hint != "best":  # A wrong name is refused at once. The usual agent may never be needed.
        adviser()

    with (
        lineup(chosen, [name for name in names if name != HUMAN], seed) as machines,
        recording(record, chosen, from_opening=position == chosen.start()) as keep,
        autosaving(position, names, seed) as journal,
        open_screen(sitting := Sitting(position, [], seed, journal), names) as screen,
    ):
        person = Person(screen, adviser) if HUMAN in names else None
        if person and not repeatable:
            machines = [Entrant(name, answering_at_once(agent, name, chosen)) for name, agent in machines]
        seats = [Entrant(name, person) if person and name == HUMAN else machines.pop(0) for name in names]
        sitting.listeners += [screen.on_event, *([] if person else [Watcher(screen, pace).on_event])]
        for _, agent in seats if person else ():
            optionally(agent, "_face_human")
        try:
            sitting.run(seats)
        finally:
            if keep and (sitting.moves or sitting.forfeit):
                keep(as_played(sitting, names))
    final = sitting.position
    for seat, (_, agent) in enumerate(seats if person and final.over else ()):
        if learned := optionally(agent, "_learn_from", position, sitting.moves, seat):
            output.say(learned)
    ending = {"over": final.over, "scores": sitting.scores or final.scores, "forfeit": sitting.forfeit}
    output.answer({"plies": len(sitting.moves), "final": str(final), **ending})
