"""Where a user's agent files are kept."""

import difflib
import itertools
import os
import time
from pathlib import Path

from sparring.formats.agent_file import SUFFIX
from sparring.util.errors import FileError, os_cause
from sparring.util.language import tr
from sparring.util.paths import data_folder


def agents_folder() -> Path:
    return data_folder() / "agents"


def find_file(name: str) -> Path | None:
    """An agent file by its path, or by its name in the data folder. The suffix may be left out."""
    path = os.path.expanduser(name)
    places = (Path(folder, f"{path}{suffix}") for folder in ("", agents_folder()) for suffix in ("", SUFFIX))
    return next((place for place in places if os.path.isfile(place)), None)


def saved_like(name: str) -> list[str]:
    """The agent file here or in the data folder whose name is nearest to a mistyped one, if any is near."""
    saved = {path.stem for folder in (Path(), agents_folder()) for path in folder.glob(f"*{SUFFIX}")}
    return difflib.get_close_matches(Path(name).stem, sorted(saved), n=1, cutoff=0.7)


def new_agent_path(game: str, learner: str) -> Path:
    """A name in the data folder that no file has, and that no other running process can pick."""
    folder = agents_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(
            tr(
                "Cannot create {folder}: {cause}. Set SPARRING_HOME, or give --out.",
                folder=folder,
                cause=os_cause(error),
            )
        ) from error
    stem = f"{game}-{learner}-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (folder / f"{stem}-{os.getpid() + extra}{SUFFIX}" for extra in itertools.count())
    return next(path for path in paths if not path.exists())
