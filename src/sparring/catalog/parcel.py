"""A game and its agents, packed for workers that share no files with this computer."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sparring.catalog.agents import agent_path
from sparring.catalog.games import find_game, in_full
from sparring.catalog.lineup import AgentLike, lineup
from sparring.catalog.trust import companions
from sparring.core.agent import Entrant
from sparring.core.home import data_folder
from sparring.core.position import Game
from sparring.core.settings import join_name, split_name
from sparring.core.typed import read_bytes
from sparring.core.user_code import imported_beside, is_python_file
from sparring.formats.agent_file import SUFFIX
from sparring.formats.atomic import replacing
from sparring.learn.trained import TrainedAgent
from sparring.workers.resident import Home

_PROGRAM = "program-"


class Packed(NamedTuple):
    """A file, by its place in the parcel, with the settings that followed its name."""

    file: str
    settings: dict[str, str]


@dataclass
class Parcel:
    game: Packed | Game | None = None
    agents: list[tuple[str, Packed | AgentLike]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game, agents: Sequence[AgentLike], names: Sequence[str]) -> Parcel:
        parcel = cls()
        parcel.game = Packed(parcel.add(game._file), split_name(in_full(game))[1]) if game._file else game
        parcel.agents = [(name, parcel._packed(agent)) for name, agent in zip(names, agents, strict=True)]
        return parcel

    def _packed(self, agent: AgentLike) -> Packed | AgentLike:
        if isinstance(agent, TrainedAgent):
            with tempfile.TemporaryDirectory() as folder:
                agent._write(file := Path(folder, f"trained{SUFFIX}"))
                return Packed(self.add(file), {})
        if isinstance(agent, str | os.PathLike) and (path := agent_path(agent)):
            return Packed(self.add(path), split_name(os.fspath(agent))[1])
        return agent

    def add(self, path: Path) -> str:
        """A user's program brings the modules beside it that it has imported, and the files that it names."""
        program, folder = is_python_file(path.name), path.resolve().parent
        beside = {*imported_beside(path), *companions(path)} if program else set()
        files = {file.relative_to(folder).as_posix(): read_bytes(file) for file in beside} | {
            path.name: read_bytes(path)
        }
        digest = hashlib.sha256()
        for name, data in sorted(files.items()):
            digest.update(name.encode(errors="replace"))
            digest.update(data)
        place = _PROGRAM * program + digest.hexdigest()[:16]
        self.files |= {f"{place}/{name}": data for name, data in files.items()}
        return f"{place}/{path.name}"

    def place(self, file: str, home: Home) -> Path:
        """Programs stay in the data folder, so that what is compiled for them serves the next job too."""
        return (data_folder() / "cluster" if file.startswith(_PROGRAM) else home.folder) / file

    def unpack(self, home: Home, seed: int) -> tuple[Game, list[Entrant]]:
        while self.files:
            file, data = self.files.popitem()
            if not (path := self.place(file, home)).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as stream:
                    stream.write(data)

        def named(packed: Packed) -> str:
            return join_name(str(self.place(packed.file, home)), packed.settings)

        assert self.game
        game = find_game(named(self.game) if isinstance(self.game, Packed) else self.game)
        agents = [named(agent) if isinstance(agent, Packed) else _copy(agent) for _, agent in self.agents]
        made = home.stack.enter_context(lineup(game, agents, seed))
        return game, [Entrant(name, agent) for (name, _), (_, agent) in zip(self.agents, made, strict=True)]


def _copy(agent: AgentLike) -> AgentLike:
    """Each slot needs an object of its own."""
    import cloudpickle

    copy: AgentLike = cloudpickle.loads(cloudpickle.dumps(agent))
    return copy
