"""Checks the computer, and then whichever camera and robot it is given."""

import contextlib
import itertools

from sparring.devices import voice
from sparring.devices.camera import open_source
from sparring.devices.checks import Finding, Findings, check
from sparring.devices.nao import checkup as nao
from sparring.devices.nxt import checkup as nxt
from sparring.devices.pybricks import checkup as pybricks
from sparring.devices.robot import Address, Say
from sparring.devices.vision.finder import find_board
from sparring.table.history import History
from sparring.util import extras
from sparring.util.errors import FileError, SettingError
from sparring.util.language import speaking, tr

_FRAMES_AWAITED = 40
_EXTRAS = {"nao": "nao", "nxt": "lego", "pybricks": "pybricks"}


def everything(camera: str | None, address: Address | None, language: str | None, ask: Say) -> Findings:
    """`ask` tells the person what to do for a step."""
    if address and address.kind == "file":
        raise SettingError(tr("Only NAO and the tower can be checked. Try your own robot with sparring table."))
    needed = address and not address.simulated and _EXTRAS[address.kind]
    yield from check(tr("data folder"), _data_folder)
    for extra in extras.MODULES:
        name = tr("extra {name}", name=extra)
        if extras.installed(extra):
            yield Finding(name, True, tr("Installed."))
        else:
            yield Finding(
                name, False if extra == needed else None, " ".join([tr("It is missing."), extras.remedy(extra)])
            )
    if language and not address:
        yield from _speech(language)
    if camera is None:
        yield Finding(tr("camera"), None, tr("To check one, add --camera 0."))
    else:
        yield from _camera(camera)
    if address is None:
        yield Finding(tr("robot"), None, tr("To check one, add --robot ADDRESS."))
    elif not needed or extras.installed(needed):
        yield from _robot(address, language, ask)


def _robot(address: Address, language: str | None, ask: Say) -> Findings:
    if address.kind == "nao":
        return nao.examine(address, language, ask)
    return nxt.examine(address, ask) if address.kind == "nxt" else pybricks.examine(address, ask)


def _data_folder() -> str:
    with contextlib.closing(History()) as history:
        return str(history.path.parent)


def _speech(language: str) -> Findings:
    """A computer without sound is no failure, since all that is said is also shown."""
    with speaking(language):
        text = tr("Your turn")

    def engine() -> str:
        voice.recording(text, language)
        return tr("The speech engine has the language {language}.", language=language)

    if (yield from check(tr("speech"), engine)):
        if cause := voice.try_aloud(text, language):
            remedy = tr("Nothing will be heard: {cause}. Connect a loudspeaker, or use --voice off.", cause=cause)
            yield Finding(tr("sound"), None, remedy)
        else:
            yield Finding(tr("sound"), True, tr("You should have heard: {text}.", text=text))


def _camera(source: str) -> Findings:
    images = []

    def picture() -> str:
        with contextlib.closing(open_source(source, lambda _: None).frames) as frames:
            frame = next(filter(None, itertools.islice(frames, _FRAMES_AWAITED)), None)
        if frame is None:
            raise FileError(tr("{source} gives no picture. Check it in another program.", source=source))
        images.append(frame.image)
        return tr("{width} by {height} pixels.", width=frame.image.shape[1], height=frame.image.shape[0])

    if (yield from check(tr("camera"), picture)):
        yield from check(
            tr("board"), lambda: tr("A square is {count} pixels wide.", count=round(find_board(images[0]).pitch))
        )
