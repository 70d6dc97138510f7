"""A game and its agents, packed for workers that share no files with this computer."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sparring.catalog.adopted import adopted_from, adopted_path, open_adopted
from sparring.catalog.agents import agent_path
from sparring.catalog.games import find_game, in_full
from sparring.catalog.lineup import AgentLike, lineup
from sparring.catalog.trust import companions
from sparring.core.agent import Entrant
from sparring.core.position import Game
from sparring.formats.agent_file import SUFFIX
from sparring.learn.trained import TrainedAgent
from sparring.util.atomic import replacing
from sparring.util.paths import data_folder
from sparring.util.settings import join_name, split_name
from sparring.util.text_input import read_bytes
from sparring.util.user_code import imported_beside, is_python_file
from sparring.workers.job_state import JobState

_PROGRAM, _NO_FILE = "program-", "none"


class Packed(NamedTuple):
    """A file, by its place in the payload, with the settings that followed its name."""

    file: str
    settings: dict[str, str]


class Payload:
    def __init__(self, game: Game, agents: Sequence[AgentLike], names: Sequence[str]) -> None:
        self.files: dict[str, bytes] = {}
        self.game = Packed(self.add(game._file), split_name(in_full(game))[1]) if game._file else game
        self.agents = [(name, self._packed(agent)) for name, agent in zip(names, agents, strict=True)]
        self.adopted = self.add(adopted_path(game)) if agents and open_adopted(game) else _NO_FILE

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
        files = {file.relative_to(folder).as_posix(): read_bytes(file) for file in beside}
        files[path.name] = read_bytes(path)
        digest = hashlib.sha256()
        for name, data in sorted(files.items()):
            digest.update(name.encode(errors="replace"))
            digest.update(data)
        place = _PROGRAM * program + digest.hexdigest()[:16]
        self.files |= {f"{place}/{name}": data for name, data in files.items()}
        return f"{place}/{path.name}"

    def place(self, file: str, job: JobState) -> Path:
        """Programs stay in the data folder, so that what is compiled for them serves the next job too."""
        return (data_folder() / "cluster" if file.startswith(_PROGRAM) else job.folder) / file

    def unpack(self, job: JobState, seed: int) -> tuple[Game, list[Entrant]]:
        while self.files:
            file, data = self.files.popitem()
            if not (path := self.place(file, job)).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as stream:
                    stream.write(data)

        def named(packed: Packed) -> str:
            return join_name(str(self.place(packed.file, job)), packed.settings)

        game = find_game(named(self.game) if isinstance(self.game, Packed) else self.game)
        agents = [named(agent) if isinstance(agent, Packed) else _copy(agent) for _, agent in self.agents]
        with adopted_from(self.place(self.adopted, job)):
            made = job.stack.enter_context(lineup(game, agents, seed))
        return game, [Entrant(name, agent) for (name, _), (_, agent) in zip(self.agents, made, strict=True)]


def _copy(agent: AgentLike) -> AgentLike:
    """Each slot needs an object of its own."""
    import cloudpickle

    copy: AgentLike = cloudpickle.loads(cloudpickle.dumps(agent))
    return copy
