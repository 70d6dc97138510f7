"""`sparring clips`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.formats import outputs
from sparring.util import extras, language
from sparring.util.errors import FileError, SettingError
from sparring.util.language import tr

if TYPE_CHECKING:
    from sparring.devices.nxt.clips import Sound


def clips(
    robot: Annotated[str | None, typer.Argument(metavar="[ADDRESS]", help="The brick: nxt:usb or nxt:PORT.")] = None,
    voice: Annotated[str | None, typer.Option(metavar="en|ru", help="By default the language of the messages.")] = None,
    recordings: Annotated[
        list[Path] | None, options.path("Your own recording, or a folder of them. Repeats.", "--wav", metavar="PATH")
    ] = None,
    out: Annotated[Path | None, options.path("Write the RSO files here.", metavar="FOLDER")] = None,
    reset: Annotated[
        bool,
        typer.Option("--reset", help="Replace your earlier recordings on the brick too, with the computer's voice."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Make the LEGO tower's spoken clips, and upload them."""
    from sparring.devices import voice as speech
    from sparring.devices.nxt import clips as making
    from sparring.devices.nxt.connect import brick_at
    from sparring.devices.robot import read_address
    from sparring.devices.tower.phrases import PHRASES

    address, spoken = None if robot is None else read_address(robot), options.voice(voice)
    if (address.kind != "nxt") if address else out is None:
        raise SettingError(tr("The clips need a place. Give a brick, such as nxt:usb, or --out FOLDER."))
    if spoken is None:
        raise SettingError(tr("The clips need a language. Give --voice en or --voice ru."))
    extras.require("lego")
    sounds = _recorded(recordings or [])
    own, kept = set(sounds), list[str]()
    for name in sorted(own - PHRASES.keys()):
        output.say(tr("The tower will not play {name}. Its clips are: {names}.", name=name, names=", ".join(PHRASES)))
    for name in (name for name in PHRASES if name not in sounds):
        with language.speaking(spoken):
            phrase = tr(PHRASES[name])
        sounds[name] = making.read_sound(speech.recording(phrase, spoken), name)
    files = making.fitted(sounds, making.FLASH_BYTES)
    if out:
        _check_folder(out, files)
    if address:
        with contextlib.closing(brick_at(address)) as brick:
            files, kept = making.upload(
                brick, sounds, lambda file, size: output.say(f"{file:<20}{size:>7,}"), own=own, reset=reset
            )
    if kept:
        output.say(tr("Your own recordings stay on the brick: {names}. --reset replaces them.", names=", ".join(kept)))
    if out:
        for file, data in files.items():
            outputs.write(out / file, outputs.Kind.CLIP, data)
    sizes = {file: len(data) for file, data in files.items()}
    if not output.answer({"files": sizes, "bytes": sum(sizes.values()), "kept": kept}):
        places = tr(" and ").join(str(place) for place in (robot, out) if place)
        output.say(tr("The clips, {size} KB in all, are in {places}.", size=sum(sizes.values()) // 1000, places=places))


def _check_folder(folder: Path, files: Iterable[str]) -> None:
    outputs.make_folder(folder)
    for file in files:
        outputs.check(folder / file, outputs.Kind.CLIP)


def _recorded(paths: list[Path]) -> dict[str, Sound]:
    from sparring.devices.nxt.clips import clip_name, read_sound
    from sparring.util.text_input import read_bytes

    sounds = {}
    for path in paths:
        inside = (one for one in sorted(path.glob("[!.]*")) if one.suffix.lower() == ".wav")
        if not (files := list(inside) if path.is_dir() else [path]):
            raise FileError(tr("{folder} has no WAV files. Check the path.", folder=path))
        for file in files:
            if (name := clip_name(file.stem)) in sounds:
                raise FileError(tr("Two recordings would both be called {name}. Rename one.", name=name))
            sounds[name] = read_sound(read_bytes(file), str(file))
    return sounds
