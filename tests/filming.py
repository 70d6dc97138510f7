"""Generated pictures of positions."""

from pathlib import Path

import cv2

import sparring
from sparring.devices.vision.studio.film import Film


def cells(position):
    return position.game.rules.cells(position._state)


def positions(game, *moves):
    found = [sparring.game(game).start()]
    for move in moves:
        found.append(found[-1].play(move))
    return found


def album(folder, shown, names=None, seed=1):
    """A folder with a picture of each position."""
    film = Film(seed, calm=True)
    Path(folder).mkdir()
    for position, name in zip(shown, names or (f"{at}.jpg" for at in range(len(shown))), strict=True):
        Path(folder, name).write_bytes(
            cv2.imencode(Path(name).suffix.lower(), film.still(cells(position)))[1].tobytes()
        )
    return folder


def footage(shown, rest, seed=1):
    """The pictures of a video: a hand makes each move, and then the board is at rest for so many."""
    film = Film(seed, calm=True)
    for at, position in enumerate(shown):
        yield from film.making(cells(position)) if at else ()
        yield from [film.still(cells(position))] * rest


def write_video(path, images, rate=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, (640, 480))
    for image in images:
        writer.write(image)
    writer.release()
    return path
