"""The ids by which Gymnasium and PettingZoo make the games."""

import importlib.util

from sparring.games.registry import GAMES
from sparring.util import extras

_HERE = "sparring.interop.rl"


def register() -> None:
    """Any id takes `game=`, for other settings or a game of the user's own."""
    extras.require("rl")
    import gymnasium

    for name in GAMES:
        if (key := f"sparring/{name}-v0") not in gymnasium.registry:
            single, many = f"{_HERE}.single:SeatEnv", f"{_HERE}.vector:ManyEnv"
            gymnasium.register(key, single, vector_entry_point=many, kwargs={"game": name})
            if importlib.util.find_spec("pettingzoo"):
                import pettingzoo

                pettingzoo.register("aec", key, f"{_HERE}.aec:TurnsEnv", kwargs={"game": name})
