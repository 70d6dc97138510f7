"""What the agents that are outside programs share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from sparring.arena.outside.process import Process, ProgramFailed, words_of
from sparring.core.position import Move
from sparring.util.errors import Forfeit, Resignation, SparringError
from sparring.util.settings import read_pairs, split_pairs

_SETTINGS = re.compile(r"(?:\s*[a-z]+\s*=[^,=]*(?:(?<=\d),\d+[a-z]*)?,)*")


def split_settings(text: str) -> tuple[dict[str, str], str]:
    """The settings and the rest of `[key=value,]REST`."""
    pairs = found[0] if (found := _SETTINGS.match(text)) else ""
    return read_pairs(split_pairs(pairs)[:-1]), text[len(pairs) :].strip()


def split_command(text: str) -> tuple[dict[str, str], list[str]]:
    """The settings and the words of `[key=value,]COMMAND`."""
    given, command = split_settings(text)
    return given, words_of(command)


def cheated(refusal: SparringError) -> ProgramFailed:
    return ProgramFailed(f"played an illegal move: {str(refusal).partition('. ')[0].rstrip('.')}")


class OutsideProgram(ABC):
    """It forfeits a game in which it hangs, dies or cheats, and is started afresh for the next."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._process: Process | None = None
        self._never_starts, self._has_started = "", False

    @abstractmethod
    def _greet(self, process: Process) -> None:
        """Bring a new process to where it can be asked."""

    def _end(self, grace: float = 0.0) -> None:
        process, self._process = self._process, None
        if process:
            process.close(grace)

    def _ask_or_forfeit(self, ask: Callable[[Process], Move]) -> Move:
        if self._never_starts:
            raise Forfeit(self._never_starts)
        try:
            if self._process is None:
                self._process = Process(self._words)
                self._greet(self._process)
                self._has_started = True
            return ask(self._process)
        except Resignation:
            raise
        except ProgramFailed as error:
            self._end()
            self._never_starts = "" if self._has_started else str(error)  # Do not wait for it in every game.
            raise Forfeit(str(error)) from None
        except BaseException:
            self._end()
            raise
