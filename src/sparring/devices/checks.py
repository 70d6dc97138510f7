"""One step of a check-up."""

from collections.abc import Callable, Generator
from typing import NamedTuple

from sparring.util.errors import SparringError


class Finding(NamedTuple):
    """`ok` is None for what was not checked, or is not needed."""

    name: str
    ok: bool | None
    detail: str


Findings = Generator[Finding, None, None]


def check(name: str, test: Callable[[], str]) -> Generator[Finding, None, bool]:
    """The test says what it found, or raises an error that names the remedy. Returns whether it passed."""
    try:
        finding = Finding(name, True, test())
    except SparringError as error:
        finding = Finding(name, False, str(error))
    yield finding
    return bool(finding.ok)
