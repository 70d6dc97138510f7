"""`sparring games`."""

import logging
import typing

from sparring.cli import options, output
from sparring.core.errors import GameError


def games(as_json: options.Json = False) -> None:
    """List the games and their settings."""
    from sparring.catalog.games import GAMES, load_game
    from sparring.catalog.own_games import installed

    found = {}
    for name in dict.fromkeys([*GAMES, *installed()]):
        try:
            found[name] = load_game(name)
        except GameError as error:
            logging.getLogger("sparring").warning("%s", error)
    abouts = {name: (type(game._rules).__doc__ or "").strip().partition("\n")[0] for name, game in found.items()}
    entries = [{"name": name, "about": abouts[name], "settings": game.settings} for name, game in found.items()]
    if output.answer({"games": entries}):
        return
    from sparring.catalog.agents import NAMES

    width = 2 + max(map(len, found))
    for name, game in found.items():
        hints = typing.get_type_hints(type(game._rules))
        choices = {
            key: typing.get_args(hint) for key, hint in hints.items() if typing.get_origin(hint) is typing.Literal
        }
        shown = {
            key: "|".join(map(str, choices[key])) if key in choices else value for key, value in game.settings.items()
        }
        output.say(f"{name:<{width}}{abouts[name]}")
        if shown:
            output.say(f"{'':<{width}}{output.settings(shown)}")
    output.say("\nSettings follow a colon, as in go:size=7,players=3. The first value listed is the default.")
    output.say(f"Agents: {', '.join(NAMES)}, hub:COMMAND, or a file from `sparring train`.")
    output.say("A .py file of your own works as a game or an agent.")
