"""The settings that the user has not given, chosen for the budget."""

import dataclasses
import math
from collections.abc import Mapping

from sparring.games.tiles.layout import MAX_SIDE
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.network import MAX_WEIGHTS
from sparring.games.tiles.training import tuples
from sparring.games.tiles.training.settings import MAX_FOLDS, MAX_STEPS, RESTARTS, Settings, read
from sparring.learn.learner import DEFAULT_MEMORY, Budget
from sparring.learn.settings import as_dict
from sparring.util.errors import SettingError
from sparring.util.settings import write_value
from sparring.util.units import Count, write_size

# What a file fixes for good. The other settings may change when training resumes.
FIXED = ("preset", "network", "tuples", "symmetric", "downgrade", "stages", "hashed", "folds", "paired", "optimism")

_FASTEST = {"paired": True, "lanes": 4}  # These are no techniques, so `preset=plain` has them too.
_TUNED = {"rule": "tc", "alpha": 1.0, "steps": 4, "lambda": 0.5, "restarts": RESTARTS, "schedule": "late"}
_SMALLEST_TERM = 0.1  # TD(lambda) looks ahead until lambda's power falls below this.
_SLIDES_A_SECOND, _SLIDES_A_GAME, _SLIDES_AN_EVIL_GAME = 2_500_000, 10_000, 1_000  # Only to weigh up a budget.
_SLIDES_A_HARD_GAME = 8_000  # In 2584 with its hard spawn, a long run's optimism has not paid by 10,000 games.
_CLASSIC = (1, 2)  # The drops of 2584's other spawn rule.
_SLIDES_A_WEIGHT = 6  # A larger table than this allows costs as much in speed as it saves in collisions.
_FEWEST_WEIGHTS = 1 << 22
_DOWNGRADED_WEIGHTS, _DOWNGRADED_SLIDES = 48 << 20, 1e10  # Downgraded boards need no more weights for so many slides.
_SHORT_RUN, _EVIL_LEARNS_SOONER = 1e8, 5  # In slides.
_LONG_RUN = 300  # Times a short one. Optimism grows no further.
_HIGHEST_TD_RATE = 0.5


def for_new_agent(rules: Tiles, given: Mapping[str, object], budget: Budget, slowdown: float) -> Settings:
    """The user's settings, with the rest chosen for the budget. The placer costs `slowdown` times chance's time."""
    asked, slides = read(given), _slides(rules, budget, slowdown)
    memory = DEFAULT_MEMORY if budget.memory is None else budget.memory
    defaults: dict[str, object] = dict(_FASTEST)
    if asked.preset == "tuned":
        defaults |= _TUNED | {"grow": "weights" not in given} | _recipe(rules, slides, memory, slowdown > 1)
        if asked.alpha > _HIGHEST_TD_RATE:
            defaults |= {"rule": "tc", "alpha": 1.0}
        if "rule" in given:
            defaults.pop("td_first", None)
        chosen = _overlay(defaults, given)
        if chosen.rule == "tc" and not chosen.td_first:
            defaults.pop("optimism", None)  # Temporal coherence would freeze it into the weights.
    if rules.area < MAX_SIDE**2:
        defaults["network"] = tuples.BLOCKS
    settings = _overlay(defaults, given)
    if "tuples" not in given:
        settings = dataclasses.replace(settings, tuples=tuples.named(rules, settings.network))
    elif "network" in given and asked.network != tuples.OWN and tuples.named(rules, asked.network) != asked.tuples:
        raise SettingError("network and tuples both say what the tuples are. Give only one of them.")
    else:
        name = asked.network if "network" in given else tuples.OWN
        settings = dataclasses.replace(settings, network=name, tuples=tuples.write(tuples.read(rules, asked.tuples)))
    return _sized(rules, settings, given, memory, budget.threads, slides)


def _slides(rules: Tiles, budget: Budget, slowdown: float) -> float:
    by_time = (budget.seconds or math.inf) * budget.threads * _SLIDES_A_SECOND / slowdown
    against_chance = _SLIDES_A_HARD_GAME if rules.fibonacci and rules.drops != _CLASSIC else _SLIDES_A_GAME
    return min(by_time, (budget.games or math.inf) * (_SLIDES_AN_EVIL_GAME if slowdown > 1 else against_chance))


def _recipe(rules: Tiles, slides: float, memory: int, evil: bool) -> dict[str, object]:
    """The best found for so many slides.

    Temporal coherence on short tuples learns soonest, but its rates freeze. Given time, optimistic TD on downgraded
    boards goes much further, and in 2584 further still if temporal coherence then takes over.
    """
    length = slides / (_SHORT_RUN / _EVIL_LEARNS_SOONER if evil else _SHORT_RUN)
    if rules.area < MAX_SIDE**2 or length < 1 or memory < 100 << 20:
        return {"network": "4x5+2x4"}
    recipe: dict[str, object]
    if evil:
        recipe = {"rule": "td", "network": "4x5", "alpha": 0.5, "steps": 1, "lambda": 1.0, "restarts": 10}
        rank, optimism, growth = 7, 2_000, 1 / 3
    elif not rules.fibonacci:
        alpha = round(0.3 * min(1, (length / 3) ** -0.15), 2)
        recipe = {"rule": "td", "network": "4x6" if length < 2 else "8x6p", "alpha": alpha}
        rank, optimism, growth = 7, 40_000, 1 / 3
    else:
        classic = rules.drops == _CLASSIC
        recipe = {"network": "4x6+2x4", "td_first": 0.3, "restarts": 3 if classic else 2}
        rank, optimism, growth = 10, 105_000 if classic else 21_000, 0.12
    optimism = round(optimism * min(length, _LONG_RUN) ** growth / 100) * 100
    return recipe | {"downgrade": int(rules.values[rank]), "optimism": optimism}


def for_resuming(
    rules: Tiles, stored: Settings, given: Mapping[str, object], budget: Budget, slowdown: float, slides_before: int
) -> Settings:
    """A file's settings, with the user's changes. The first run's settings may all be given again."""
    before, asked = as_dict(stored), as_dict(read(given))
    if "tuples" in given:
        asked["tuples"] = tuples.write(tuples.read(rules, asked["tuples"]))
    if read(given).stage_tiles == stored.stage_tiles:
        asked["stages"] = stored.stages
    for key in FIXED:
        if key in given and asked[key] != before[key]:
            was = write_value(before[key]) or "none"
            raise SettingError(f"{key} was fixed at {was} when this agent began. Leave it out, or start anew.")
    before.pop("copies", None)  # It suited that run's machine.
    changes = {key: value for key, value in given.items() if key not in (*FIXED, "weights")}
    if asked["rule"] == stored.rule:
        changes.pop("rule", None)  # So that it does not reset alpha.
    settings = _overlay(before, changes | {"preset": stored.preset})
    wanted: int = stored.weights
    memory = budget.memory
    if "weights" in given:
        wanted = asked["weights"]
        _check_growth(stored, wanted, stored.grain(rules))
    elif settings.grow and settings.hashed:
        slides = slides_before + _slides(rules, budget, slowdown)
        wanted = _useful(settings, DEFAULT_MEMORY if memory is None else memory, budget.threads, slides)
    times = min(1 << max(wanted // stored.weights, 1).bit_length() - 1, MAX_FOLDS // stored.folds)
    settings = dataclasses.replace(settings, weights=Count(stored.weights * times), folds=stored.folds * times)
    needed = settings.weights * settings.bytes_per_weight
    if memory is None and times > 1:
        memory = DEFAULT_MEMORY
    if memory is not None and needed > memory:
        raise too_large(needed, memory, "or fewer weights" if times > 1 else "or start a new agent")
    return settings


def _check_growth(stored: Settings, wanted: int, grain: int) -> None:
    if wanted // grain * grain == stored.weights or wanted * stored.folds // grain * grain == stored.weights:
        return
    if not stored.hashed:
        raise SettingError(f"weights was fixed at {stored.weights}, one for every pattern. Leave it out.")
    if wanted < 2 * stored.weights:
        raise SettingError(
            f"weights is fixed at {stored.weights}, and can only be doubled, once or more. "
            f"Leave it out, or give {2 * stored.weights} or more."
        )


def _overlay(defaults: Mapping[str, object], given: Mapping[str, object]) -> Settings:
    """`given` over `defaults`, with the settings that follow from a given one."""
    asked, implied = read(given), dict[str, object]()
    rule = asked.rule if "rule" in given else "tc" if asked.td_first else None
    if rule and (rule != defaults.get("rule") or "alpha" not in defaults):
        implied = {"rule": rule, "alpha": 1.0 if rule == "tc" else 0.1 if asked.preset == "plain" else 0.3}
    if "steps" in given:
        implied["lambda"] = 1.0
    if "lambda" in given:
        horizon = math.log(_SMALLEST_TERM) / math.log(min(max(asked.lambda_, 1e-9), 1 - 1e-9))
        implied["steps"] = min(math.ceil(horizon), MAX_STEPS)
    if asked.carousel and not defaults.get("restarts"):
        implied["restarts"] = RESTARTS
    if "restarts" in given and not asked.restarts:
        implied["carousel"] = 0
    if rule == "td":
        implied["td_first"] = 0
    return read({**defaults, **implied, **given})


def _useful(settings: Settings, memory: int, threads: int, slides: float) -> int:
    """The size of hashed table that so many slides can fill, with room left for a second thread's copy."""
    affordable = memory // settings.bytes_with_copies(threads if settings.copies else min(threads, 2))
    filled = slides / _SLIDES_A_WEIGHT
    if settings.downgrade:
        filled = min(filled, _DOWNGRADED_WEIGHTS * max(1, slides / _DOWNGRADED_SLIDES))
    return min(affordable, max(int(filled), _FEWEST_WEIGHTS), MAX_WEIGHTS)


def _sized(
    rules: Tiles, settings: Settings, given: Mapping[str, object], memory: int, threads: int, slides: float
) -> Settings:
    """Give every pattern a weight if the budget allows, and hash them otherwise."""
    network = dataclasses.replace(settings, hashed=False).shape(rules)
    exact, grain = network.offsets[-1] * network.tables, settings.grain(rules)
    useful = _useful(settings, memory, threads, slides)
    if "hashed" in given:
        hashed = settings.hashed
    elif "weights" in given:
        hashed = settings.weights != exact
    else:
        hashed = exact > (
            useful if settings.preset == "tuned" else min(memory // settings.bytes_per_weight, MAX_WEIGHTS)
        )
    weights = (settings.weights or useful) // grain * grain if hashed else exact
    if (needed := weights * settings.bytes_per_weight) > memory or weights > MAX_WEIGHTS:
        raise too_large(needed, memory, "or fewer weights" if hashed else "or hashed=true")
    if not weights and not settings.weights:
        raise SettingError(f"A budget of {write_size(memory)} is too small. Give more memory, such as 256M.")
    return dataclasses.replace(settings, hashed=hashed, weights=Count(weights or grain))


def too_large(needed: int, memory: int, remedy: str) -> SettingError:
    return SettingError(
        f"This network needs {write_size(needed)}, and the budget is {write_size(memory)}. Give more memory, {remedy}."
    )
