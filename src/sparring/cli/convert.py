"""`sparring convert`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from sparring.cli import options, output
from sparring.core.errors import FileError
from sparring.core.units import write_size
from sparring.formats import outputs
from sparring.formats.atomic import user_path


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="FILE", parser=user_path, help="An agent file, or TDL2048+ weights.")
    ],
    target: Annotated[Path, typer.Argument(metavar="OUT", parser=user_path, help="NAME.w, or NAME.safetensors.")],
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier OUT.")] = False,
    as_json: options.Json = False,
) -> None:
    """Import or export a 2048 network as a weight file of TDL2048+."""
    from sparring.catalog.folders import find_file
    from sparring.catalog.games import find_game, in_full
    from sparring.catalog.learners import open_for
    from sparring.formats import agent_file, tdl
    from sparring.formats.header import Header
    from sparring.learn.tiles import exchange

    game, source = find_game("2048"), find_file(str(source)) or source
    if (suffix := target.suffix.lower()) not in (tdl.SUFFIX, agent_file.SUFFIX):
        raise FileError(f"{target} does not say which way to convert. End it in {tdl.SUFFIX} or {agent_file.SUFFIX}.")
    if source.suffix.lower() == suffix:
        raise FileError(f"{source} is already a {suffix} file. Give OUT the other ending.")
    outputs.check(target, outputs.Kind.WEIGHTS if suffix == tdl.SUFFIX else outputs.Kind.AGENT, source)
    if target.exists() and not force:
        raise FileError(f"{target} already exists. Add --force to replace it.")
    if suffix == tdl.SUFFIX:
        file, kind = open_for(game, source)
        if kind.name != "ntuple":
            raise FileError(f"{source} was trained by {kind.name}. TDL2048+ takes only the networks of ntuple.")
        names = exchange.export(file, target)
        use = f"Try it there with: ./2048 -n {' '.join(names)} -i {shlex.quote(str(target))} -e 1"
    else:
        settings, weights = exchange.imported(source)
        command = shlex.join(["sparring", "convert", str(source), str(target)])
        header = Header(in_full(game), "ntuple", settings.as_dict(), 0, commands=[command])
        agent_file.save(target, header, {"weights": weights})
        names, use = settings.tuples.split("/"), f"Try it with: sparring match 2048 {shlex.quote(f'{target}:depth=1')}"
    if not output.answer({"file": str(target), "tuples": names}):
        output.say(f"Wrote {target} ({write_size(os.path.getsize(target))}). {use}")
