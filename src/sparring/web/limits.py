"""How much a request may ask for, and how it is refused."""

from http import HTTPStatus

from sparring.core.errors import SparringError
from sparring.core.language import tr

BODY_BYTES = 1 << 18
PDN_BYTES = 8 << 20
FRAME_BYTES, FRAME_PIXELS, PICTURES_AT_ONCE = 8 << 20, 25_000_000, 4
PDN_GAMES = 20_000
NAME_LENGTH = 40
TEXT_LENGTH = 20_000  # Of a position, which may be a list of moves.
LINE_PLIES = 1000
VARIATION_DEPTH = 20

THINKING_SECONDS = 5
JUDGES, WAITING_FOR_A_JUDGE = 2, 24

OPEN_SECONDS = 3600  # An unfinished game counts as open for this long after its last move.
OPEN_GAMES, OPEN_GAMES_A_PUPIL = 200, 20
SELF_PLAYING, TOP_PACE = 4, 50
SETTINGS_FOR_PUPILS = 40  # Each combination of a game's settings is compiled, and stays in memory.
LISTENERS = 400

JOBS, JOBS_KEPT = 2, 100
JOB_SECONDS = 4 * 3600
MATCH_GAMES = 10_000
LESSONS, LESSONS_A_PUPIL = 200, 5


class Refusal(SparringError):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def too_many(message: str) -> Refusal:
    return Refusal(HTTPStatus.TOO_MANY_REQUESTS, message)


def not_found() -> Refusal:
    return Refusal(HTTPStatus.NOT_FOUND, tr("This does not exist, or is someone else's. Check the link."))
