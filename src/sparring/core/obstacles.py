"""Turns Numba's pages-long reports into a place, a cause and a remedy."""

import re
from pathlib import Path

from sparring.core.user_code import place

_OURS = str(Path(__file__).parents[1])
_PREAMBLE = ("Failed in", "- Res", "Internal error at", "Pass ", "During:")
_USUAL = "Use only numbers, tuples and NumPy arrays there"
_REMEDIES = (
    (r"yield in a closure|generator", "Write the generator as a for loop"),
    (r"Cannot unify|Can't unify", "Give each variable, and each method's result, one type"),
    (r"is a (dict|set)|class '(dict|set)'|reflected (list|set)", "Keep tables in tuples or NumPy arrays"),
    (r"'super'", "Move the shared code to a method with a name of its own"),
    (r"cannot be determined", "Look for := inside an expression, and assign on a line of its own"),
    (r"recursion", "Write the recursion as a loop"),
    (r"readonly|immutable", "Change only the state, and keep tables constant"),
)


def explain(error: BaseException) -> str:
    """Why some code cannot be compiled, in one line that names the innermost place in the user's own files."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in report.splitlines()]
    causes = [index for index, line in enumerate(lines) if line and not line.startswith(_PREAMBLE)]
    cause = lines[causes[0]] if causes else type(error).__name__
    if call := re.match(r"No implementation of function .*found for signature", cause):
        called = next((line for line in lines if line.startswith(">>>")), call[0]).removeprefix(">>> ")
        cause = f"Numba has no {called}"
    cause = re.sub(r"_[0-9a-f]{20}(_checked)?|\. Raised from .*|, defined at .*", "", cause)
    found = re.findall(r'File "(.+?)", line (\d+)|(?:at|from) (\S[^\n()]*?\.py) \((\d+)\)', report)
    places = [(quoted or bare, int(one or other)) for quoted, one, bare, other in found]
    places = [at for at in places if at[1]]
    theirs = [at for at in places if not str(Path(at[0]).resolve()).startswith(_OURS) and "numba" not in Path(at[0]).parts]
    where = place(*(theirs or places)[0]) if places else "The code"
    remedy = next((remedy for pattern, remedy in _REMEDIES if re.search(pattern, cause)), _USUAL)
    return f"{where} cannot be compiled: {cause.rstrip('.:')}. {remedy}."
