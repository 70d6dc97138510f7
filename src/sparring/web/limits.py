"""How much a request may ask for, and how it is refused."""

import contextlib
import threading
from collections.abc import Iterator
from http import HTTPStatus

from sparring.util.errors import SparringError
from sparring.util.language import tr

BODY_BYTES = 1 << 18
SOCKET_BYTES = 1 << 12  # Of a message from a page, which has nothing to say.
PDN_BYTES, PDN_FILES_AT_ONCE = 8 << 20, 2
FRAME_BYTES, FRAME_PIXELS, PICTURES_AT_ONCE = 8 << 20, 25_000_000, 4
NAME_LENGTH = 40
SHORT_LENGTH = 200  # Of a game, an agent or a move.
TEXT_LENGTH = 20_000  # Of a position, which may be a list of moves.
SEATS, SETTINGS, TAGS = 16, 50, 100
HISTORY_PAGE = 200
CLOCK_SECONDS, INCREMENT_SECONDS = 4 * 3600, 600

THINKING_SECONDS = 5
SEARCHES, SEARCHES_KEPT = 6, 2  # Agents that think at once, and that keep their memory until their next move.
JUDGES, WAITING_FOR_A_JUDGE = 2, 24

OPEN_SECONDS = 3600  # An unfinished game counts as open for this long after its last move.
OPEN_GAMES, OPEN_GAMES_A_PUPIL = 200, 20
SELF_PLAYING, TOP_PACE = 4, 50
SETTINGS_FOR_PUPILS = 40  # Each combination of a game's settings is compiled, and stays in memory.
LISTENERS = 400

JOBS, JOBS_KEPT = 2, 100
JOB_SECONDS = 4 * 3600
MATCH_GAMES = 10_000
WRONG_CODES, WRONG_CODES_IN_ALL = (5, 5.0), (100, 0.5)  # So many at once, and then one in so many seconds.
LIBRARY_PAGE, SHEET_PUZZLES, MINED_PUZZLES, MINING_SECONDS = 200, 120, 200, 600
ANALYSES_A_PUPIL = 200
LESSONS, LESSONS_A_PUPIL = 200, 5


class Refusal(SparringError):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def too_many(message: str) -> Refusal:
    return Refusal(HTTPStatus.TOO_MANY_REQUESTS, message)


class ConcurrencyLimit:
    """Admits so many requests at once, and refuses the others with a message that `mark` has marked."""

    def __init__(self, size: int, refusal: str) -> None:
        self._places, self._refusal = threading.Semaphore(size), refusal

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise too_many(tr(self._refusal))
        try:
            yield
        finally:
            self._places.release()


def not_found() -> Refusal:
    return Refusal(HTTPStatus.NOT_FOUND, tr("This does not exist, or is someone else's. Check the link."))
