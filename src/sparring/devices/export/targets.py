"""The robots that a game can be exported for."""

import io
import pkgutil
import time
import zipfile
from typing import NamedTuple

from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.util.errors import SettingError
from sparring.util.language import tr

TARGETS = ("pybricks", "nxc", "nao")  # Each is a module here, with the function `export(game, agent)`.


class Export(NamedTuple):
    """The files by their paths in the project, and how to get them onto the robot. Each begins with its `heading`."""

    files: dict[str, bytes]
    advice: str

    def zipped(self) -> bytes:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in self.files.items():
                # With one date for all exports, Python 2.7 would go on using the bytecode of an earlier one.
                entry = zipfile.ZipInfo(name, time.localtime()[:6])
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content)
        return packed.getvalue()


def export(game: Game, target: str, agent: Agent | None) -> Export:
    """In the current language. With no agent, a hub gets fresh boxes, and NAO the shipped evaluation."""
    if (name := target.strip().lower()) not in TARGETS:
        text = tr(
            "Unknown robot {name!r}. Give pybricks for SPIKE Prime, Robot Inventor and EV3, nxc for the NXT, or nao.",
            name=target,
        )
        raise SettingError(text)
    made: Export = pkgutil.resolve_name(f"sparring.devices.export.{name}:export")(game, agent)
    return made
