"""`sparring engine` and `sparring endgames`."""

from typing import Annotated

import typer

from sparring.cli import options, output
from sparring.cli.progress import progress_bar
from sparring.util.errors import SettingError
from sparring.util.units import write_seconds, write_size


def engine(
    game: options.GameName,
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help="Who plays, by default best. In tile games, a second is the evil."),
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What it calls itself.")] = "Sparring",
    role: Annotated[
        str | None, typer.Option(metavar="play|evil", help="In tile games, take only this role. By default both.")
    ] = None,
    evil_name: Annotated[str | None, typer.Option(metavar="NAME", help="The evil's, if it is not --name.")] = None,
    dxp: Annotated[
        str | None,
        typer.Option(metavar="[HOST:]PORT", help="In international draughts, listen for DXP. By default on loopback."),
    ] = None,
    seed: options.Seed = None,
) -> None:
    """Play for another program: Go in GTP, draughts in Hub or DXP, tile games in the course's shell."""
    from sparring.catalog.agents import find_agent
    from sparring.catalog.games import find_game
    from sparring.core.random import seed_or_new
    from sparring.games.profile import EngineRequest
    from sparring.games.registry import profile_of, profiles

    if not (profile := profile_of(find_game(game))).protocol:
        others = ", ".join(name for name, other in profiles().items() if other.protocol)
        raise SettingError(f"There is no protocol for {profile.game}. Name one of {others}.")
    request = EngineRequest(agents or ["best"], name, role, evil_name, seed_or_new(seed), dxp)
    profile.serve(request, find_agent, output.say)


def endgames(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help="By default draughts. Any variant.")] = None,
    pieces: Annotated[int, options.number("The most pieces on the board, up to 5.")] = 4,
    as_json: options.Json = False,
) -> None:
    """Build and keep a game's endgame tablebases, and count what they hold."""
    from sparring.catalog.games import find_game
    from sparring.games.registry import profile_of, profiles

    having = [name for name, other in profiles().items() if other.has_tablebases]
    if not (profile := profile_of(find_game(game or having[0]))).has_tablebases:
        raise SettingError(f"There are no tablebases for {game}. Name {' or '.join(having)}.")
    with progress_bar(2.0) as show:
        made = profile.tablebases(pieces, lambda done: show(done, f"tablebases for up to {pieces} pieces", ""))
    if not output.answer(
        {"file": str(made.file), "built": made.built, "seconds": made.seconds, "classes": made.classes}
    ):
        output.columns(made.headings, made.rows, numbers_from=2)
        how = f"Built in {write_seconds(made.seconds)}, and kept" if made.built else "Already kept"
        output.say(f"\n{how} in {made.file} ({write_size(made.size)}). The engine uses them from now on.")
