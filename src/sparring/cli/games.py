"""`sparring games`."""

import typing

from sparring.cli import options, output
from sparring.util.language import ENGLISH, current, tr


def games(as_json: options.Json = False) -> None:
    """List the games and their settings."""
    from sparring.catalog.games import load_games
    from sparring.games.registry import GAMES, profile_of

    found = load_games(GAMES)
    abouts = {name: (type(game.rules).__doc__ or "").strip().partition("\n")[0] for name, game in found.items()}
    entries = [{"name": name, "about": abouts[name], "settings": game.settings} for name, game in found.items()]
    if output.answer({"games": entries}):
        return
    from sparring.catalog.agents import agent_names, programs

    if current() != ENGLISH:  # Docstrings have no translations, but the app's descriptions do.
        blurbs = {name: profile_of(game).description() for name, game in found.items()}
        abouts = {name: f"{blurb.title}. {blurb.about}" for name, blurb in blurbs.items()}
    width = 2 + max(map(len, found))
    for name, game in found.items():
        hints = typing.get_type_hints(type(game.rules))
        choices = {
            key: typing.get_args(hint) for key, hint in hints.items() if typing.get_origin(hint) is typing.Literal
        }
        shown = {
            key: "|".join(map(str, choices[key])) if key in choices else value for key, value in game.settings.items()
        }
        output.say(f"{name:<{width}}{abouts[name]}")
        if shown:
            output.say(f"{'':<{width}}{output.settings(shown)}")
    output.say("\n" + tr("Settings follow a colon, as in go:size=7,players=3. The first value listed is the default."))
    agents = ", ".join([*agent_names(), *(f"{prefix}:COMMAND" for prefix in programs())])
    output.say(tr("Agents: {agents}, or a file from `sparring train`.", agents=agents))
    output.say(tr("A .py file of your own works as a game or an agent."))
