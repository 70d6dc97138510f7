"""Where pictures come from: a camera, a stream, a video file or a folder."""

import os
import re
import sys
import threading
import time
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

import cv2

from sparring.devices.robot import Say
from sparring.devices.vision.grid import Image
from sparring.devices.vision.pictures import SUFFIXES, open_picture
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.paths import user_path

_FRAME_SECONDS = 0.1  # A video is looked at no more often.
_TIMEOUT_MILLISECONDS, _RETRY_SECONDS = 4000, 1.0
_MOST_PIXELS = 40_000_000


class Frame(NamedTuple):
    """`scale` is the source's pixels for each of the image's."""

    image: Image
    seconds: float
    settled: bool
    scale: float = 1.0


Frames = Generator[Frame | None, None, None]


class Source(NamedTuple):
    """A `live` source never ends, and gives None while it has no new picture. Close its `frames` after use."""

    frames: Frames
    live: bool


def open_source(text: str, say: Say) -> Source:
    """What is wrong at the start is an error. Later troubles go to `say`."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    text, path = text.strip(), user_path(text.strip())
    if path.is_dir() and text:
        return Source(_stills(_pictures_in(path), say), False)
    if path.is_file():
        return Source(_stills([path], say) if path.suffix.lower() in SUFFIXES else _video(_opened_video(path)), False)
    if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", text):
        return Source(_Live(int(number[1]), say).frames(), True)
    if re.match(r"(?i)(?:https?|rtsps?|rtmps?|udp|tcp)://", text):
        return Source(_Live(text, say).frames(), True)
    raise FileError(
        tr("There is no {source}. Give a camera's number, a stream's address, a video file or a folder.", source=text)
    )


def _pictures_in(folder: Path) -> list[Path]:
    """In the order that a person would sort them: 2 before 10, and whatever the case."""
    files = [path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")]
    if not files:
        raise FileError(tr("{folder} has no JPEG, PNG or WebP pictures. Check the path.", folder=folder))
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], path.name


def _stills(files: list[Path], say: Say) -> Frames:
    for number, file in enumerate(files):
        try:
            picture = open_picture(file)
        except FileError as error:
            say(str(error))
        else:
            yield Frame(picture.image, number, True, picture.scale)


def _opened_video(path: Path) -> cv2.VideoCapture:
    video = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    pixels = video.get(cv2.CAP_PROP_FRAME_WIDTH) * video.get(cv2.CAP_PROP_FRAME_HEIGHT)
    as_text = cv2.VideoWriter.fourcc(*"ansi") == video.get(cv2.CAP_PROP_FOURCC)  # FFmpeg would play a text file.
    if not video.isOpened() or as_text or not 0 < pixels <= _MOST_PIXELS:
        raise FileError(tr("{name} is not a video that can be read. Save it as MP4, in 8K or less.", name=path))
    return video


def _video(video: cv2.VideoCapture) -> Frames:
    """The last picture counts as settled, since nothing follows to confirm it."""
    rate, count, last = video.get(cv2.CAP_PROP_FPS), 0, None
    try:
        while video.grab():
            seconds, count = count / (rate if 0 < rate < 1000 else 25), count + 1
            if (last is None or seconds - last.seconds > 0.99 * _FRAME_SECONDS) and (found := video.retrieve())[0]:
                yield (last := Frame(found[1], seconds, rate <= 1.01))
        if last and not last.settled:
            yield last._replace(settled=True)
    finally:
        video.release()


class _Live:
    """Reads on a thread of its own and keeps only the latest picture, so that what is judged is never stale."""

    def __init__(self, place: int | str, say: Say) -> None:
        self._place, self._say = place, say
        self._latest: Frame | None = None
        self._lost = False
        self._fresh, self._closed = threading.Event(), threading.Event()
        self._first = self._open()
        if not (self._first.isOpened() and self._first.grab()):
            self._first.release()
            raise FileError(self._why_not())

    def _open(self) -> cv2.VideoCapture:
        if isinstance(self._place, int):
            return cv2.VideoCapture(self._place)
        timeouts = cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC
        limits = [part for timeout in timeouts for part in (timeout, _TIMEOUT_MILLISECONDS)]
        return cv2.VideoCapture(self._place, cv2.CAP_FFMPEG, limits)

    def _why_not(self) -> str:
        if isinstance(self._place, str):
            address = re.sub(r"//[^/]*@", "//", self._place)  # Without its password.
            return tr(
                "No picture comes from {address}. Check the address, and that the stream is running.", address=address
            )
        if sys.platform == "linux" and not os.path.exists(f"/dev/video{self._place}"):
            return tr("There is no camera {number}. Plug it in, or try another number.", number=self._place)
        return tr(
            "Camera {number} gives no picture. Close any program that is using it, and check that it is plugged in "
            "and allowed.",
            number=self._place,
        )

    def _read(self) -> None:
        capture = self._first
        while not self._closed.is_set():
            found, image = capture.read()
            self._lost = not found
            if found:
                self._latest = Frame(image, time.monotonic(), False)
                self._fresh.set()
            elif not self._closed.wait(_RETRY_SECONDS):
                capture.release()
                capture = self._open()
        capture.release()

    def frames(self) -> Frames:
        (reader := threading.Thread(target=self._read, daemon=True)).start()
        told = False
        try:
            while True:
                fresh = self._fresh.wait(_FRAME_SECONDS)
                self._fresh.clear()
                if self._lost and not told:
                    lost = tr("The picture is lost. The game is kept, and goes on when it returns.")
                    self._say(f"{lost} {self._why_not()}")
                if fresh and told and not self._lost:
                    self._say(tr("The picture is back."))
                told = self._lost or (told and not fresh)
                began = time.monotonic()
                yield self._latest if fresh else None
                time.sleep(max(0.0, began + _FRAME_SECONDS * fresh - time.monotonic()))
        finally:
            self._closed.set()
            reader.join(2 * _RETRY_SECONDS + _TIMEOUT_MILLISECONDS / 1000)
