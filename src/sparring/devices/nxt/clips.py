"""The tower's phrases as clips for the brick: how they are made, fitted into the flash and uploaded."""

import io
import re
import struct
import unicodedata
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.devices.nxt.brick import Brick
from sparring.devices.tower.phrases import PHRASES
from sparring.util.errors import FileError
from sparring.util.language import tr

FLASH_BYTES = 122_000
_KILOHERTZ = range(8, 3, -1)  # Tried in turn. Speech is hard to follow below that.
_HEADER, _SAMPLED = struct.Struct(">4H"), 0x0100
_MOST_SAMPLES, _LONGEST_SECONDS = 0xFFFF, 120
_PAGE, _FILE_HEADER = 256, 64  # The flash is given out in pages.
_OURS = re.compile(r"sp([4-8])_(\w+)\.rso")  # The name carries the rate, so that a listing tells how long a clip is.
# A silent file beside a clip marks it as a person's own. The clip's name stays, as exported programs look for that.
_MARK = re.compile(r"sp_own_(\w+)\.rso")
_MARK_DATA = _HEADER.pack(_SAMPLED, 1, 8000, 0) + b"\x80"
_SILENCE = 0.02  # Of the peak.


class Sound(NamedTuple):
    samples: NDArray[Any]
    rate: int


class Clip(NamedTuple):
    file: str
    seconds: float


class Upload(NamedTuple):
    """The clips that were written, and the phrases whose own recordings were left as they were."""

    files: dict[str, bytes]
    kept: list[str]


def read_sound(data: bytes, name: str) -> Sound:
    """In mono, at full volume and without the silence at either end."""
    import soundfile

    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            if file.frames > _LONGEST_SECONDS * file.samplerate:
                raise _too_long(name)
            samples, rate = np.nan_to_num(file.read(dtype="float32", always_2d=True)).mean(axis=1), file.samplerate
    except soundfile.SoundFileError:
        raise FileError(tr("{name} is not a sound that can be read. Save it as WAV.", name=name)) from None
    if not samples.size or not (peak := abs(samples := samples - samples.mean()).max()) > 1e-3:
        raise FileError(tr("{name} is silent. Record it again.", name=name))
    loud = np.flatnonzero(abs(samples) > _SILENCE * peak)
    if (loud[-1] - loud[0] + 1) / rate * 1000 * _KILOHERTZ[-1] > _MOST_SAMPLES:
        raise _too_long(name)
    return Sound(samples[loud[0] : loud[-1] + 1], rate)


def _too_long(name: str) -> FileError:
    return FileError(tr("{name} is too long for the brick. Cut it to a few seconds.", name=name))


def rso(sound: Sound, rate: int) -> bytes:
    count = max(2, round(len(sound.samples) * rate / sound.rate))
    samples = np.fft.irfft(np.fft.rfft(sound.samples), count)  # Dropping the high tones is the filter.
    levels = np.rint(128 + 127 * samples / max(abs(samples).max(), 1e-9)).astype(np.uint8)[:_MOST_SAMPLES]
    return _HEADER.pack(_SAMPLED, len(levels), rate, 0) + bytes(levels)


def clip_name(stem: str) -> str:
    """One of the tower's phrases, or else a name that the brick can hold."""
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    name = re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")[:15]
    if not name:
        raise FileError(tr("The brick cannot hold the name {name}. Rename it in Latin letters.", name=stem))
    return name


def _room(size: int) -> int:
    return -(-(size + _FILE_HEADER) // _PAGE) * _PAGE


def fitted(sounds: Mapping[str, Sound], free_bytes: int) -> dict[str, bytes]:
    """The files, at the highest rate at which all fit."""
    longest = max((len(sound.samples) / sound.rate for sound in sounds.values()), default=0)
    for kilohertz in (one for one in _KILOHERTZ if longest * 1000 * one <= _MOST_SAMPLES or one == _KILOHERTZ[-1]):
        files = {
            f"sp{kilohertz}_{name}.rso" if name in PHRASES else f"{name}.rso": rso(sound, 1000 * kilohertz)
            for name, sound in sounds.items()
        }
        if (needed := sum(_room(len(data)) for data in files.values())) <= free_bytes:
            return files
    raise FileError(
        tr(
            "The clips need {needed} KB, and the brick has room for {free} KB. Delete some of its files, or shorten "
            "the recordings.",
            needed=-(-needed // 1000),
            free=free_bytes // 1000,
        )
    )


def upload(
    brick: Brick,
    sounds: Mapping[str, Sound],
    on_file: Callable[[str, int], None],
    *,
    own: Collection[str] = (),
    reset: bool = False,
) -> Upload:
    """`own` names the sounds that a person recorded. Only such a one replaces an earlier recording, unless `reset`.

    Only files that these replace are deleted, and only once it is known that all will fit.
    """
    free_bytes = brick.connect().free_bytes
    held = brick.files()
    clips, marks = _phrases(_OURS, held), _phrases(_MARK, held)
    kept = set() if reset else set(clips.values()) & set(marks.values()) - set(own)
    sounds = {name: sound for name, sound in sounds.items() if name not in kept}
    # Marks are deleted last and written first, so a run that is broken off leaves no recording without one.
    old = [file for file, name in (clips | marks).items() if name not in kept]
    old += [file for file in held if file.lower().removesuffix(".rso") in sounds.keys() - PHRASES and file not in old]
    new_marks = [f"sp_own_{name}.rso" for name in PHRASES if name in own]
    files = fitted(sounds, max(0, free_bytes + sum(held[file] for file in old) - len(new_marks) * _PAGE))
    for file in old:
        brick.delete(file)
    for file in new_marks:
        brick.upload(file, _MARK_DATA)
    for file, data in files.items():
        on_file(file, len(data))
        brick.upload(file, data)
    return Upload(files, sorted(kept))


def _phrases(pattern: re.Pattern[str], files: Collection[str]) -> dict[str, str]:
    """The phrase of each file whose name has the pattern."""
    return {file: found.groups()[-1] for file in files if (found := pattern.fullmatch(file))}


def clips_on(brick: Brick) -> dict[str, Clip]:
    found = ((_OURS.fullmatch(file), size) for file, size in brick.files().items())
    return {name[2]: Clip(name[0], size / (1000 * int(name[1]))) for name, size in found if name}
