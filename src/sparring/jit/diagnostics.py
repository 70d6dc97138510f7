"""Finds the user's line behind a compiler's error, which is pages long, or a compiled exception, which has none."""

import re
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

from sparring.jit.digest import digest, reachable
from sparring.util.user_code import Fault, Place

_OURS = Path(__file__).resolve().parents[1]
_PREAMBLE = ("Failed in", "- Res", "Internal error at", "Pass ", "During:")
_USUAL = "Use only numbers, tuples and NumPy arrays there"
_REMEDIES = (
    (r"yield in a closure|generator", "Write the generator as a for loop"),
    (r"Cannot unify|Can't unify", "Give each variable, and each method's result, one type"),
    (r"is a (dict|set)|class '(dict|set)'|reflected (list|set)", "Keep tables in tuples or NumPy arrays"),
    (r"'super'", "Move the shared code to a method with a name of its own"),
    (r"cannot be determined", "Look for := inside an expression, and assign on a line of its own"),
    (r"Numba has no|Unknown attribute", "Write that step with a loop, or with simpler operations"),
    (r"recursion", "Write the recursion as a loop"),
    (r"readonly|immutable", "Change only the state, and keep tables constant"),
)


class Diagnostic(NamedTuple):
    place: Place | None
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.place or 'The code'} cannot be compiled: {self.cause}. {self.remedy}."


def explain(error: BaseException) -> Diagnostic:
    """Why some code cannot be compiled, at the innermost place in the user's own files."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in report.splitlines()]
    causes = [index for index, line in enumerate(lines) if line and not line.startswith(_PREAMBLE)]
    cause = lines[causes[0]] if causes else type(error).__name__
    if call := re.match(r"No implementation of function .*found for signature", cause):
        called = next((line for line in lines if line.startswith(">>>")), call[0]).removeprefix(">>> ")
        cause = f"Numba has no {called}"
    cause = re.sub(r"_[0-9a-f]{20}(_checked)?|\. Raised from .*|, defined at .*", "", cause)
    found = re.findall(r'File "(.+?)", line (\d+)|(?:at|from) (\S[^\n()]*?\.py) \((\d+)\)', report)
    places = [Place(quoted or bare, int(one or other)) for quoted, one, bare, other in found]
    remedy = next((remedy for pattern, remedy in _REMEDIES if re.search(pattern, cause)), _USUAL)
    return Diagnostic(next(filter(_is_users, places), None), cause.rstrip(".:"), remedy)


def _is_users(place: Place) -> bool:
    path = Path(place.file).resolve()
    return place.line > 0 and not path.is_relative_to(_OURS) and "numba" not in path.parts


def fault_site(code: CodeType, line: int) -> tuple[str, int]:
    """A function's digest and an instruction on that line. Cached code outlives a new comment, which moves lines."""
    return digest(code.co_qualname, code), next((at for at, other in enumerate(_lines(code)) if other == line), 0)


def locate_fault(fault: Fault, *roots: object) -> Place | None:
    """Where it was raised, among the functions that `roots` refer to."""
    function, instruction = fault.args[:2]
    codes = (one.__code__ for one in reachable(*roots) if isinstance(one, FunctionType))
    code = next((code for code in codes if digest(code.co_qualname, code) == function), None)
    return code and Place(code.co_filename, list(_lines(code))[instruction])


def _lines(code: CodeType) -> Iterator[int]:
    """The line of each instruction, and then those of nested code."""
    yield from (line or code.co_firstlineno for line, *_ in code.co_positions())
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield from _lines(part)
