"""`sparring games`."""

import typing

from sparring.cli import options, output


def games(as_json: options.Json = False) -> None:
    """List the games and their settings."""
    from sparring.catalog.games import GAMES, find_game

    entries = [
        {"name": name, "about": (rules.__doc__ or "").splitlines()[0], "settings": find_game(name).settings}
        for name, rules in GAMES.items()
    ]
    if output.answer({"games": entries}):
        return
    from sparring.catalog.agents import NAMES

    for entry, (name, rules) in zip(entries, GAMES.items(), strict=True):
        hints = typing.get_type_hints(rules)
        shown = {key: "|".join(typing.get_args(hints[key])) or value for key, value in find_game(name).settings.items()}
        output.say(f"{name:<13}{entry['about']}")
        if shown:
            output.say(f"{'':<13}{output.settings(shown)}")
    output.say("\nSettings follow a colon, as in 2584:rows=3,spawn=classic. The first value listed is the default.")
    output.say(f"Agents: {', '.join(NAMES)}, or a file from `sparring train`.")
