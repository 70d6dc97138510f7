"""`sparring convert`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from sparring.cli import options, output
from sparring.formats import outputs
from sparring.util.errors import FileError
from sparring.util.paths import user_path
from sparring.util.units import write_size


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
    from sparring.catalog.games import in_full
    from sparring.catalog.learners import open_for
    from sparring.formats import agent_file
    from sparring.formats.header import Header
    from sparring.games.registry import profiles

    profile = next(one for one in profiles().values() if one.weights_suffix)
    game, theirs, source = profile.game, profile.weights_suffix, find_file(str(source)) or source
    if (suffix := target.suffix.lower()) not in (theirs, agent_file.SUFFIX):
        raise FileError(f"{target} does not say which way to convert. End it in {theirs} or {agent_file.SUFFIX}.")
    if source.suffix.lower() == suffix:
        raise FileError(f"{source} is already a {suffix} file. Give OUT the other ending.")
    outputs.check(target, outputs.Kind.WEIGHTS if suffix == theirs else outputs.Kind.AGENT, source)
    if target.exists() and not force:
        raise FileError(f"{target} already exists. Add --force to replace it.")
    if suffix == theirs:
        names, command = profile.export_weights(open_for(game, source)[0], target)
        use = f"Try it there with: {command}"
    else:
        learner, settings, arrays = profile.import_weights(source)
        command = shlex.join(["sparring", "convert", str(source), str(target)])
        agent_file.save(target, Header(in_full(game), learner, settings, 0, commands=[command]), arrays)
        names = settings["tuples"].split("/")
        use = f"Try it with: sparring match {game} {shlex.quote(f'{target}:depth=1')}"
    if not output.answer({"file": str(target), "tuples": names}):
        output.say(f"Wrote {target} ({write_size(os.path.getsize(target))}). {use}")
