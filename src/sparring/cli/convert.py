"""`sparring convert`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.formats import outputs
from sparring.util import extras, shell
from sparring.util.errors import FileError, SettingError
from sparring.util.language import tr
from sparring.util.paths import user_path
from sparring.util.settings import split_name
from sparring.util.units import write_size

if TYPE_CHECKING:
    from sparring.core.position import Game

_ONNX = ".onnx"
_NETWORKS = ("zero", "dqn", "mlp")


def convert(
    source: Annotated[str, typer.Argument(metavar="FILE", help="An agent file, best, or TDL2048+ weights.")],
    target: Annotated[
        Path, typer.Argument(metavar="OUT", parser=user_path, help="NAME.onnx, NAME.w, or NAME.safetensors.")
    ],
    compact: Annotated[bool, typer.Option("--compact", help="Write a smaller agent file that plays as well.")] = False,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="The agent's game: for best, or for one of your own.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier OUT.")] = False,
    as_json: options.Json = False,
) -> None:
    """Shrink an agent file, export a network to ONNX, or exchange one with TDL2048+."""
    from sparring.catalog.games import find_game

    chosen = None if game is None else find_game(game)
    path = _file(source, chosen)
    if compact:
        _compact(path, target, force)
    elif target.suffix.lower() == _ONNX:
        _export(path, chosen, target, force)
    else:
        _exchange(path, target, force)


def _file(source: str, game: Game | None) -> Path:
    """A game's name stands for its `best`."""
    from sparring.catalog.adopted import open_adopted
    from sparring.catalog.agents import agent_names
    from sparring.catalog.folders import find_file
    from sparring.catalog.games import find_game
    from sparring.games.registry import GAMES, profile_of

    if found := find_file(source):
        return found
    name = split_name(source)[0].lower()
    if name in GAMES:
        name, game = "best", find_game(source)
    if name not in agent_names():
        return user_path(source)
    if name != "best":
        raise SettingError(
            tr("{name} is built in, and has no file or network to convert. Name a trained agent's file.", name=name)
        )
    if game is None:
        raise SettingError(tr("Each game has its own best. Say which with --game."))
    if path := (adopted[0].path if (adopted := open_adopted(game)) else profile_of(game).shipped_file):
        return path
    raise SettingError(
        tr("In {game}, best is a search with no file or network to convert. Name a trained agent's file.", game=game)
    )


def _check(target: Path, kind: outputs.Kind, source: Path, force: bool) -> None:
    outputs.check(target, kind, source)
    if target.exists() and not force:
        raise FileError(tr("{target} already exists. Add --force to replace it.", target=target))


def _compact(source: Path, target: Path, force: bool) -> None:
    from sparring.formats import agent_file
    from sparring.games.registry import profiles
    from sparring.runs.compaction import compact

    if target.suffix.lower() in (_ONNX, *(one.weights_suffix for one in profiles().values())):
        raise FileError(
            tr(
                "--compact writes an agent file. End {target} in {suffix}, or leave out --compact.",
                target=target,
                suffix=agent_file.SUFFIX,
            )
        )
    _check(target, outputs.Kind.AGENT, source, force)
    lossy = compact(agent_file.load(source), target)
    before, after = source.stat().st_size, target.stat().st_size
    if output.answer({"file": str(target), "bytes": after, "bytes_before": before}):
        return
    if after == before:
        output.say(f"{source} ({write_size(before)}) is as small as it gets, so {target} is a copy of it.")
        return
    output.say(f"Wrote {target}: {write_size(after)}, from {write_size(before)}.")
    if lossy:
        output.say(
            "It has rounded weights, and nothing that only training needs. --resume goes on from those weights, "
            f"without any replay, optimiser or learning rates that were saved. To train further, keep {source}."
        )
    else:
        output.say("Nothing was lost: it plays and resumes just as before. Resuming makes it large again.")


def _export(source: Path, game: Game | None, target: Path, force: bool) -> None:
    from sparring.catalog.games import find_game
    from sparring.catalog.learners import open_for
    from sparring.formats import agent_file
    from sparring.games.registry import GAMES

    _check(target, outputs.Kind.ONNX, source, force)
    header = agent_file.load(source).header
    if header.learner not in _NETWORKS:
        raise FileError(
            tr(
                "{source} was trained by {learner}, and has no neural network that Sparring can export. Train one "
                "with --learner zero, dqn or mlp.",
                source=source,
                learner=header.learner,
            )
        )
    if game is None and split_name(header.game)[0] not in GAMES:
        raise SettingError(
            tr(
                "{file} is for a game that is not built in, and Sparring runs only code that you name. "
                "If you trust it, add --game {game}",
                file=source,
                game=shell.quote(header.game),
            )
        )
    extras.require("onnx")
    from sparring.interop.onnx.export import export

    game = game or find_game(header.game)
    done, size = export(open_for(game, source)[0], game, target), target.stat().st_size
    if not output.answer({"file": str(target), "bytes": size, **done._asdict()}):
        inputs, results = (
            ", ".join(f"{name} ({', '.join(map(str, ['batch', *shape]))})" for name, shape in shapes.items())
            for shapes in (done.inputs, done.outputs)
        )
        output.say(f"Wrote {target} ({write_size(size)}). It takes {inputs}, and gives {results}.")
        output.say(f"On {done.positions} positions, ONNX Runtime agrees with Sparring to within {done.difference:.1g}.")


def _exchange(source: Path, target: Path, force: bool) -> None:
    from sparring.catalog.games import in_full
    from sparring.catalog.learners import open_for
    from sparring.formats import agent_file
    from sparring.formats.header import Header
    from sparring.games.registry import profiles

    profile = next(one for one in profiles().values() if one.weights_suffix)
    game, theirs = profile.game, profile.weights_suffix
    if (suffix := target.suffix.lower()) not in (theirs, agent_file.SUFFIX):
        raise FileError(
            tr(
                "{target} does not say which way to convert. End it in {onnx}, {theirs} or {suffix}.",
                target=target,
                onnx=_ONNX,
                theirs=theirs,
                suffix=agent_file.SUFFIX,
            )
        )
    if source.suffix.lower() == suffix:
        shrink = tr(", or add --compact to shrink it") * (suffix != theirs)
        raise FileError(
            tr(
                "{source} is already a {suffix} file. Give OUT another ending{shrink}.",
                source=source,
                suffix=suffix,
                shrink=shrink,
            )
        )
    _check(target, outputs.Kind.WEIGHTS if suffix == theirs else outputs.Kind.AGENT, source, force)
    if suffix == theirs:
        names, command = profile.export_weights(open_for(game, source)[0], target)
        use = f"Try it there with: {command}"
    else:
        learner, settings, arrays = profile.import_weights(source)
        command = shell.join(["sparring", "convert", str(source), str(target)])
        agent_file.save(target, Header(in_full(game), learner, settings, 0, commands=[command]), arrays)
        names = settings["tuples"].split("/")
        use = f"Try it with: sparring match {game} {shell.quote(f'{target}:depth=1')}"
    if not output.answer({"file": str(target), "tuples": names}):
        output.say(f"Wrote {target} ({write_size(target.stat().st_size)}). {use}")
