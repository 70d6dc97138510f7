"""Checks what a game says about itself, before any of it is played."""

import dataclasses
import inspect
import numbers

import numpy as np

from sparring.contract.violation import violation, watching
from sparring.core.rules import MOST_SEATS, Rules

_LIMITS = {
    "seats": (1, MOST_SEATS),
    "max_moves": (1, 100_000),
    "max_plies": (1, 10**15),
    "history_size": (0, 10**6),
}
_LONGEST_STATE = 10**6


def check_declared(rules: Rules) -> None:
    for field in dataclasses.fields(rules):
        if inspect.isfunction(getattr(Rules, field.name, None)):
            raise violation(rules, field.name, f"The setting {field.name} hides the method {field.name}(). Rename it.")
    _check_overrides(rules)
    with watching(rules, "start"):
        state, again = rules.start(), rules.start()
    if not (isinstance(state, np.ndarray) and state.ndim == 1 and state.dtype.kind in "iu"):
        kind = type(state).__name__
        if isinstance(state, np.ndarray):
            kind = f"a {state.ndim}-dimensional array of {state.dtype}"
        raise violation(
            rules,
            "start",
            f"start() returned {kind}. Return a flat NumPy array of whole numbers, such as np.zeros(10, np.int64).",
        )
    if not 0 < state.size <= _LONGEST_STATE:
        raise violation(rules, "start", f"A state has {state.size:,} entries. Keep it from 1 to {_LONGEST_STATE:,}.")
    if not np.array_equal(state, again):
        problem = "start() gives a different state each time. Let CHANCE make the random set-up as moves."
        raise violation(rules, "start", problem)
    for name, (low, high) in _LIMITS.items():
        with watching(rules, name):
            value = getattr(rules, name)
        if callable(value):
            raise violation(rules, name, f"{name} is a method. Put @property above it.")
        high = min(high, state.size - 1) if name == "history_size" else high
        if not (isinstance(value, numbers.Integral) and low <= int(value) <= high):
            raise violation(rules, name, f"{name} is {value!r}. Make it a whole number from {low} to {high:,}.")
    with watching(rules, "score_range"):
        ranges = rules._ranges
    if ranges.shape != (rules.seats, 2) or not (ranges[:, 0] < ranges[:, 1]).all():
        problem = "score_range must be the lowest score and then the highest, such as (0, 1)."
        raise violation(rules, "score_range", problem)


def _check_overrides(rules: Rules) -> None:
    """A game's own helper may have the name of an optional method by accident."""
    for name, method in inspect.getmembers(Rules, inspect.isfunction):
        if name.startswith("_") or not inspect.isfunction(inspect.getattr_static(rules, name)):
            continue
        wanted = list(inspect.signature(method).parameters)
        try:
            inspect.signature(getattr(type(rules), name)).bind(*wanted)
        except TypeError:
            call = f"{name}({', '.join(wanted)})"
            problem = f"Sparring calls {call}. Take those arguments, or rename it if it is a helper of your own."
            raise violation(rules, name, problem) from None
