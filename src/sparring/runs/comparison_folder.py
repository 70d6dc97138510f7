"""The folder in which a comparison keeps its agents, with a log of what it has finished.

The log has a JSON object on each line: the settings, and then each run and each seed's games as they end.
Nothing in the folder is ever replaced.
"""

import contextlib
import dataclasses
import itertools
import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sparring.formats import outputs
from sparring.formats.agent_file import SUFFIX, claimed_checksum
from sparring.formats.header import CurvePoint, Exam, from_json
from sparring.util.errors import FileError, SettingError, os_cause
from sparring.util.language import tr
from sparring.util.paths import data_folder
from sparring.util.text_input import read_bytes

LOG = "comparison.jsonl"
_LONGEST_NAME = 80

Settings = Mapping[str, str]


@dataclass(frozen=True)
class Run:
    """A finished training. Candidates and seeds are counted from 0."""

    candidate: int
    seed: int
    file: str
    checksum: str
    games: int
    average_score: float
    curve: list[CurvePoint]


@dataclass(frozen=True)
class Round:
    """The games of one seed's agents: each candidate's exams, and the `agents` and `scores` of the play-off's games."""

    seed: int
    exams: list[dict[str, Exam]]
    agents: list[list[int]]
    scores: list[list[float]]


class Folder:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.path, self.settings = path, settings
        self.runs, self.rounds = dict[tuple[int, int], Run](), dict[int, Round]()

    @classmethod
    def new(cls, path: Path | None, game: str, settings: Settings) -> Self:
        """By default it lies in the data folder."""
        path = path or _free(_usual_place(), f"{_plain(game)}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}", "")
        if os.path.lexists(path / LOG):
            raise FileError(
                tr(
                    "{path} holds a comparison already. Add --resume to go on with it, or name another --out.",
                    path=path,
                )
            )
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(
                tr(
                    "Cannot create the folder {path}: {cause}. Name another with --out.",
                    path=path,
                    cause=os_cause(error),
                )
            ) from error
        folder = cls(path, settings)
        folder._write({"comparison": settings})
        return folder

    @classmethod
    def resumed(cls, path: Path | None, settings: Settings) -> Self:
        """By default the latest in the data folder that has these settings. It may have more, such as a seed."""
        path = path or _latest(settings)
        if not (path / LOG).is_file():
            raise FileError(
                tr("There is no comparison in {path}. Check the path, or leave out --resume to start one.", path=path)
            )
        folder = cls(path, _settings_in(path))
        if changed := _changed(folder.settings, settings):
            raise SettingError(
                tr(
                    "The comparison in {path} was made with other settings: {changed}. "
                    "Give the same ones, or start a new comparison without --resume.",
                    path=path,
                    changed="; ".join(changed),
                )
            )
        for entry in _entries(path):
            with contextlib.suppress(ValueError):  # What a damaged line told of is done again.
                folder._note(from_json(Run, entry["run"]) if "run" in entry else from_json(Round, entry.get("round")))
        return folder

    def add(self, done: Run | Round) -> None:
        self._write({"run" if isinstance(done, Run) else "round": dataclasses.asdict(done)})
        self._note(done)

    def new_file(self, name: str, candidate: int, seed: int) -> Path:
        return _free(self.path, f"{candidate + 1}-{_plain(name)}-seed{seed + 1}", SUFFIX)

    def file_of(self, run: Run) -> Path:
        return self.path / Path(run.file).name

    def is_intact(self, run: Run) -> bool:
        """Whether its file is still the one that it saved."""
        return claimed_checksum(self.file_of(run)) == run.checksum

    def _note(self, done: Run | Round) -> None:
        if isinstance(done, Run):
            self.runs[done.candidate, done.seed] = done
        else:
            self.rounds[done.seed] = done

    def _write(self, entry: Mapping[str, object]) -> None:
        with outputs.appending(self.path / LOG, outputs.Kind.COMPARISON) as write:
            write(f"{json.dumps(entry)}\n")


def _usual_place() -> Path:
    return data_folder() / "comparisons"


def _latest(settings: Settings) -> Path:
    """If none fits, it is the latest of all, so that the refusal says what differs."""
    logs = sorted(_usual_place().glob(f"*/{LOG}"), key=lambda log: -log.stat().st_mtime_ns)
    for log in logs:
        with contextlib.suppress(FileError):
            if not _changed(_settings_in(log.parent), settings):
                return log.parent
    if not logs:
        raise FileError(tr("There is no comparison to resume. Name its folder with --out, or leave out --resume."))
    return logs[0].parent


def _changed(before: Settings, now: Settings) -> list[str]:
    changed = (key for key in now if before.get(key) != now[key])
    return [f"{key} was {before.get(key) or 'none'}, not {now[key] or 'none'}" for key in changed]


def _settings_in(path: Path) -> Settings:
    try:
        settings: Settings = from_json(dict[str, str], next(_entries(path), {}).get("comparison"))
        int(settings["--seed"])
    except (ValueError, KeyError):
        raise FileError(tr("{path} is damaged. Start a new comparison, without --resume.", path=path / LOG)) from None
    return settings


def _entries(path: Path) -> Iterator[dict[str, Any]]:
    for line in read_bytes(path / LOG).splitlines():
        with contextlib.suppress(ValueError, RecursionError):  # A kill may have cut it short.
            if isinstance(entry := json.loads(line), dict):
                yield entry


def _plain(name: str) -> str:
    """As part of a file's name, on any system and as an agent's name."""
    return re.sub(r"[^A-Za-z0-9.]+", "-", name)[-_LONGEST_NAME:].strip("-.")


def _free(folder: Path, stem: str, suffix: str) -> Path:
    paths = (folder / f"{stem}{f'-{count}' * (count > 1)}{suffix}" for count in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))
