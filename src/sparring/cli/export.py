"""`sparring export`."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from sparring.cli import options, output
from sparring.formats import outputs
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.paths import user_path

_SUFFIXES = {"pybricks": ".py", "nxc": ".nxc"}


def export(
    game: options.GameName,
    target: Annotated[
        str,
        typer.Option(
            "--for", metavar="pybricks|nxc|nao", help="SPIKE Prime, Robot Inventor and EV3; the NXT; or Choregraphe."
        ),
    ],
    place: Annotated[str, typer.Option("--out", metavar="PATH", help="A file, a folder or a .zip. NAO's is a folder.")],
    agent: Annotated[
        str | None,
        typer.Argument(metavar="[AGENT]", help="Whose play it starts from. By default fresh boxes, or NAO's own."),
    ] = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Write a program that a robot runs with no computer."""
    from sparring.catalog.agents import agent_path, find_agent
    from sparring.catalog.games import find_game
    from sparring.core.agent import optionally
    from sparring.core.random import seed_or_new
    from sparring.devices.export import targets

    chosen, source = find_game(game), None if agent is None else agent_path(agent)
    out, target = user_path(place), target.strip().lower()
    zipped = out.suffix.lower() == ".zip"
    in_folder = not zipped and (target == "nao" or out.is_dir() or place.endswith(("/", os.sep)))
    if not in_folder:
        _check_suffix(out, target)
        outputs.check(out, outputs.Kind.EXPORT, source)
    with contextlib.ExitStack() as stack:
        player = None if agent is None else find_agent(agent, chosen, seed_or_new(seed))
        stack.callback(optionally, player, "close")
        made = targets.export(chosen, target, player)
    if not in_folder:
        files = {out: made.zipped() if zipped else next(iter(made.files.values()))}
    else:
        files = {out / name: content for name, content in made.files.items()}
        _check_folder(files)
        for folder in sorted({path.parent for path in files}):
            outputs.make_folder(folder)
    for path, content in files.items():
        outputs.check(path, outputs.Kind.EXPORT, source, size=len(content))
    # Exported programs are there to be changed, so one that differs is kept.
    written = [outputs.write_keeping(path, outputs.Kind.EXPORT, [content]) for path, content in files.items()]
    backups = [str(path) for path in written if path]
    if not output.answer({"files": [str(path) for path in files], "backups": backups}):
        output.say(tr("Wrote {path}.", path=out if len(files) > 1 else next(iter(files))))
        for backup in written:
            output.note_backup(backup)
        output.say(" ".join([tr("Unpack it first.")] * zipped + [made.advice]))


def _check_folder(files: Iterable[Path]) -> None:
    """The user chose the folder, and not the names in it."""
    for path in filter(Path.is_file, files):
        if not outputs.may_replace(path, outputs.Kind.EXPORT):
            raise FileError(
                tr(
                    "{path} was not exported, or has since been saved by another program. Choose another folder.",
                    path=path,
                )
            )


def _check_suffix(out: Path, target: str) -> None:
    if (wanted := _SUFFIXES.get(target)) and out.suffix.lower() in set(_SUFFIXES.values()) - {wanted}:
        raise FileError(
            tr("{name} is a name for another robot's program. End it with {suffix}.", name=out, suffix=wanted)
        )
