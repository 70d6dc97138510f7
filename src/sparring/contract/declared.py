"""Checks what a game says about itself, before any of it is played."""

import dataclasses
import inspect
import numbers

import numpy as np

from sparring.contract.breach import breach, watching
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
            raise breach(rules, field.name, f"The setting {field.name} hides the method {field.name}(). Rename it.")
    with watching(rules, "start"):
        state, again = rules.start(), rules.start()
    if not (isinstance(state, np.ndarray) and state.ndim == 1 and state.dtype.kind in "iu"):
        kind = (
            f"a {state.ndim}-dimensional array of {state.dtype}"
            if isinstance(state, np.ndarray)
            else type(state).__name__
        )
        raise breach(
            rules,
            "start",
            f"start() returned {kind}. Return a flat NumPy array of whole numbers, such as np.zeros(10, np.int64).",
        )
    if not 0 < state.size <= _LONGEST_STATE:
        raise breach(rules, "start", f"A state has {state.size:,} entries. Keep it from 1 to {_LONGEST_STATE:,}.")
    if not np.array_equal(state, again):
        raise breach(
            rules, "start", "start() gives a different state each time. Let CHANCE make the random set-up as moves."
        )
    for name, (low, high) in _LIMITS.items():
        with watching(rules, name):
            value = getattr(rules, name)
        if callable(value):
            raise breach(rules, name, f"{name} is a method. Put @property above it.")
        high = min(high, state.size - 1) if name == "history_size" else high
        if not (isinstance(value, numbers.Integral) and low <= int(value) <= high):
            raise breach(rules, name, f"{name} is {value!r}. Make it a whole number from {low} to {high:,}.")
    with watching(rules, "score_range"):
        ranges = rules._ranges
    if ranges.shape != (rules.seats, 2) or not (ranges[:, 0] < ranges[:, 1]).all():
        raise breach(rules, "score_range", "score_range must be the lowest score and then the highest, such as (0, 1).")
