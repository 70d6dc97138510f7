"""The agents that the app offers. A request names one of them, and never a file or a program."""

import contextlib
import functools
import re
import shutil
from collections.abc import Collection
from http import HTTPStatus
from pathlib import Path

from sparring.catalog.adopted import adopted_at
from sparring.catalog.agents import HUMAN, agent_names, find_agent
from sparring.catalog.folders import agents_folder
from sparring.catalog.learners import serves
from sparring.catalog.levels import ADAPTIVE, LEVELS, can_adapt
from sparring.core.agent import Agent, optionally
from sparring.core.position import Game
from sparring.formats import agent_file
from sparring.formats.agent_file import SUFFIX
from sparring.formats.header import Header
from sparring.util import atomic
from sparring.util.errors import SettingError, SparringError, unknown
from sparring.util.language import tr
from sparring.util.settings import join_name, read_value, split_name
from sparring.util.units import Seconds
from sparring.web import limits
from sparring.web.games import OfferedGames
from sparring.web.limits import Refusal

SAVED = "saved:"
_DELETED = "deleted"
_BUILT_IN = [name for name in agent_names() if name != HUMAN]
_COSTLY = {"threads", "memory", "tables"}
_DEVICES = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")  # No file can have these names on Windows.


class OfferedAgents:
    def __init__(self, games: OfferedGames) -> None:
        self._games = games
        self._original = functools.lru_cache(32)(self._load)

    def check(self, text: str, game: Game) -> None:
        """Refuse at once an agent that cannot play this game. Nothing is compiled."""
        if text.startswith(SAVED):
            self.file_of(split_name(text)[0].removeprefix(SAVED))
        name = split_name(self.resolve(text, game))[0]
        if name == ADAPTIVE and not can_adapt(game):
            find_agent(name, game, 0)
        if name not in (*LEVELS, ADAPTIVE) or text.strip().lower() != name:
            self._made(text, game)

    def make(self, text: str, game: Game) -> Agent:
        return self._made(text, self._games.checked(game))

    def _made(self, text: str, game: Game) -> Agent:
        resolved = self.resolve(text, game)
        if text.startswith(SAVED):  # Its file may change.
            return find_agent(resolved, game, 0)
        spawned: Agent = optionally(self._original(resolved, game, adopted_at(game)), "spawn")
        return spawned

    def _load(self, name: str, game: Game, adopted: int | None) -> Agent:
        return find_agent(name, game, 0)

    def resolve(self, text: str, game: Game) -> str:
        """The agent as the catalog names it, with a limit on its time."""
        name, given = split_name(text)
        if name.startswith(SAVED):
            name = str(self._played_file(name.removeprefix(SAVED), game))
        elif (name := name.lower()) not in _BUILT_IN:
            if re.search(r"[:/\\.]", name):
                raise SettingError(tr("A request cannot name a file or a program. Choose a level, or a saved agent."))
            raise unknown("agent", name[:80], _BUILT_IN)
        if name == "perfect" and not game.rules.small:
            raise SettingError(tr("This game is too large to solve. Choose best."))
        if costly := _COSTLY & given.keys():
            raise SettingError(tr("{name} cannot be set from here. Leave it out.", name=min(costly)))
        if "time" in given and read_value("time", given["time"], Seconds) > limits.THINKING_SECONDS:
            raise SettingError(
                tr(
                    "An agent may think for {seconds} s at most. Give a shorter time.",
                    seconds=limits.THINKING_SECONDS,
                )
            )
        open_ended = "sims" in given or given.get("depth", "1") != "1"
        return join_name(name, {"time": limits.THINKING_SECONDS, **given} if open_ended else given)

    def _played_file(self, name: str, game: Game) -> Path:
        """A deleted agent plays on, unless another for the same game has taken its name."""
        if (deleted := _files(_DELETED).get(name)) and name not in self.saved_for(game):
            return deleted
        return self.file_of(name)

    def file_of(self, name: str) -> Path:
        if (found := _files().get(name)) is None:
            raise Refusal(HTTPStatus.NOT_FOUND, tr("No saved agent has this name. Choose one from the list."))
        return found

    def saved(self) -> list[tuple[str, Game, Header]]:
        """The agents in the data folder that are whole, and whose game is here."""
        found = []
        for name, path in _files().items():
            with contextlib.suppress(SparringError, OSError):
                header = _header(path, path.stat().st_mtime_ns)
                found.append((name, self._games.recorded(header.game), header))
        return found

    def saved_for(self, game: Game) -> list[str]:
        return [name for name, learned, header in self.saved() if serves(header.learner, learned, game)]

    def save(self, file: Path, name: str) -> None:
        if not re.fullmatch(r"\w[\w -]*", name) or _DEVICES.fullmatch(name):
            raise SettingError(tr("An agent cannot have this name. Use letters, digits, spaces and hyphens."))
        if name.lower() in map(str.lower, _files()):
            raise Refusal(HTTPStatus.CONFLICT, tr("An agent has this name already. Choose another."))
        agents_folder().mkdir(parents=True, exist_ok=True)
        with atomic.replacing(agents_folder() / f"{name}{SUFFIX}") as target, file.open("rb") as source:
            shutil.copyfileobj(source, target)

    def delete(self, name: str) -> None:
        """Take it off the list. Its file stays until `purge`."""
        file = self.file_of(name)
        (file.parent / _DELETED).mkdir(exist_ok=True)
        atomic.rename(file, file.parent / _DELETED / file.name)

    def purge(self, needed: Collection[str]) -> None:
        """Remove the files of the deleted agents, but for those that are needed."""
        for name, file in _files(_DELETED).items():
            if SAVED + name not in needed:
                atomic.remove(file)


def _files(folder: str = "") -> dict[str, Path]:
    return {path.stem: path for path in sorted((agents_folder() / folder).glob(f"*{SUFFIX}"))}


@functools.lru_cache(1024)
def _header(path: Path, changed: int) -> Header:
    return agent_file.load(path).header
