"""Finds the user's line behind a compiler's error, which is pages long, or a compiled exception, which has none."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

from sparring.jit.digest import digest, reachable
from sparring.util.user_code import Fault, Place

_OURS = Path(__file__).resolve().parents[1]
_PREAMBLE = ("Failed in", "- Res", "Internal error at", "Pass ", "During:")
_FINDING = "Sparring found: "
_USUAL = "Use only numbers, tuples, lists, sets and NumPy arrays there"
_REMEDIES = (
    (r"yield in a closure|generator", "Make the generator a list, with [ ] in place of ( ), or write a for loop"),
    (r"never free", "Have it return a list"),
    (r"A constant table holds", "Give all its keys one type, and all its values"),
    (r"Cannot unify|Can't unify|Cannot refine", "Give each variable, and each method's result, one type"),
    (
        r"setitem\((constant|readonly)|readonly|immutable|of type constant",
        "Change only the state, and keep tables constant",
    ),
    (r"defaultdict|Counter", "Use a plain dictionary, or an array"),
    (r"'super'", "Move the shared code to a method with a name of its own"),
    (r"imprecise|Cannot infer", "Give the list, set or dictionary an item in the function that makes it"),
    (r"cannot be determined", "Look for := inside an expression, and assign on a line of its own"),
    (r"Numba has no|Unknown attribute", "Write that step with a loop, or with simpler operations"),
    (r"recursion|calls itself", "Write the recursion as a loop"),
)


class Recursion:
    """Stands for a function in its own code. It has no type, so the compiler's error names it."""


class Diagnostic(NamedTuple):
    place: Place | None
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.place or 'The code'} cannot be compiled: {self.cause}. {self.remedy}."


def report(errors: Sequence[BaseException], function: Place) -> str:
    """A list of a function's faults. Numba quotes it in the callers' errors, where `explain_all` finds it."""
    found = [one for error in errors for one in explain_all(error)]
    return "".join(f"\n{_FINDING}{json.dumps(one._replace(place=one.place or function))}\n" for one in found)


def explain_all(error: BaseException) -> list[Diagnostic]:
    """Why some code cannot be compiled: one cause for each line at fault, in the order of the lines."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    listed = map(json.loads, re.findall(f"{_FINDING}(.*)", report))
    found = [Diagnostic(Place(*place), cause, remedy) for place, cause, remedy in listed]
    return one_a_line(found) or [_explain(report, type(error).__name__)]


def one_a_line(found: Sequence[Diagnostic]) -> list[Diagnostic]:
    firsts = {one.place: one for one in reversed(found)}
    return sorted(firsts.values(), key=lambda one: one.place or Place("", 0))


def _explain(report: str, kind: str) -> Diagnostic:
    """The first cause, at the innermost place in the user's own files."""
    lines = [line.strip() for line in report.splitlines()]
    causes = [index for index, line in enumerate(lines) if line and not line.startswith(_PREAMBLE)]
    cause = lines[causes[0]] if causes else kind
    if call := re.match(r"No implementation of function .*found for signature", cause):
        called = next((line for line in lines if line.startswith(">>>")), call[0]).removeprefix(">>> ")
        cause = f"Numba has no {called}"
    if mixed := re.search("A constant table holds .*", report):
        cause = mixed[0]
    if "re-entrant" in cause or Recursion.__name__ in cause:
        cause = "a function calls itself"
    cause = re.sub(r"_[0-9a-f]{20}(_checked)?|\. Raised from .*|, defined at .*", "", cause)
    found = re.findall(r'File "(.+?)", line (\d+)|(?:at|from) (\S[^\n()]*?\.py) \((\d+)\)', report)
    places = [Place(os.path.abspath(quoted or bare), int(one or other)) for quoted, one, bare, other in found]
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
    return locate_site(fault.args[0], fault.args[1], *roots)


def locate_site(function: str, instruction: int, *roots: object) -> Place | None:
    """The line of a `fault_site`, whose digest may be cut short."""
    codes = (one.__code__ for one in reachable(*roots) if isinstance(one, FunctionType))
    code = next((code for code in codes if digest(code.co_qualname, code).startswith(function)), None)
    return code and Place(code.co_filename, list(_lines(code))[instruction])


def _lines(code: CodeType) -> Iterator[int]:
    """The line of each instruction, and then those of nested code."""
    yield from (line or code.co_firstlineno for line, *_ in code.co_positions())
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield from _lines(part)
