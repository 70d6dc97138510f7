"""Steps any number of games by actions, and writes what each one's next decision sees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import below, signed
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State
from sparring.core.steps import action_of, copy_state, draw_by_odds, list_moves, mover
from sparring.core.vectors import borrowed
from sparring.search.baselines import GREEDY, RANDOM, greedy_move

Bits = NDArray[np.int8]

CALLER = -1  # A style of play, beside those of the baselines.
ANY_SEAT = NOTHING = -1
STEP, RESTART, LOOK, PICK, RESTART_CHOSEN = range(5)
PLAYING, ENDED, CUT_SHORT = range(3)

GAME = np.dtype([(name, np.int64) for name in ("status", "own", "turn", "plies", "count", "half")], align=True)
ORDER = np.dtype([("seat", np.int64), ("forgiving", np.int64), ("penalty", np.float64)], align=True)


class Games(NamedTuple):
    """A game's `moves` are those still in question. If several share the action taken, that is its `half`."""

    games: NDArray[np.void]
    states: State  # Of each game, then a scratch state and the opening.
    moves: Moves
    scores: NDArray[np.float64]
    chance: NDArray[np.uint64]
    styles: NDArray[np.int64]  # Of each seat, for each seat that the caller may have.
    order: NDArray[np.void]
    features: NDArray[np.int64]
    offsets: NDArray[np.int64]  # Where each feature's bits begin, and then those of the half-made choice.


def width_of(rules: Rules) -> int:
    """Of the mask. It takes two actions to choose between moves that share one."""
    return max(rules.actions, 2)


def run(
    rules: Rules,
    all_: Games,
    task: int,
    actions: NDArray[np.int64],
    seen: Bits,
    masks: Bits,
    gains: NDArray[np.float64],
) -> int:
    """Returns the first game whose action is masked out, and then changes none; or else `NOTHING`.

    `PICK` only narrows the moves down, and `LOOK` takes a state that was put there from outside.
    `RESTART_CHOSEN` leaves the games whose action is 0 as they are.
    """
    all_, seen, masks, gains = borrowed(all_), borrowed(seen), borrowed(masks), borrowed(gains)
    order = all_.order[0]
    if task in (STEP, PICK) and not order["forgiving"]:
        for index in range(all_.games.size):
            if all_.games[index]["status"] == PLAYING and not allows(rules, all_, index, actions[index]):
                return index
    for index in range(all_.games.size):
        game, state = all_.games[index], all_.states[index]
        if task == RESTART or (task == STEP and game["status"] != PLAYING):
            restart(rules, all_, index)
        elif task == RESTART_CHOSEN:
            if actions[index]:
                restart(rules, all_, index)
        elif task == LOOK:
            arrive(rules, all_, index)
        elif order["forgiving"] and not allows(rules, all_, index, actions[index]):
            game["status"], game["count"] = ENDED, 0
            gains[index, game["turn"]] = -order["penalty"]
        elif narrow(rules, all_, index, actions[index]) == 1 and task == STEP:
            rules.play(state, signed(all_.moves[index, 0]))
            game["plies"] += 1
            play_others(rules, all_, index)
        for seat in range(rules.seats):
            score = float(rules.score(state, seat))
            gains[index, seat] += score - all_.scores[index, seat]
            all_.scores[index, seat] = score
        show(rules, all_, index, seen[index], masks[index])
    return NOTHING


def action_at(rules: Rules, all_: Games, index: int, place: int) -> int:
    if all_.games[index]["half"] == NOTHING:
        return action_of(rules, all_.states[index], all_.moves[index, place])
    return place % width_of(rules)


def allows(rules: Rules, all_: Games, index: int, action: int) -> bool:
    for place in range(all_.games[index]["count"]):  # noqa: SIM110
        if action_at(rules, all_, index, place) == action:
            return True
    return False


def narrow(rules: Rules, all_: Games, index: int, action: int) -> int:
    game, kept = all_.games[index], 0
    for place in range(game["count"]):
        if action_at(rules, all_, index, place) == action:
            all_.moves[index, kept] = all_.moves[index, place]
            kept += 1
    game["count"], game["half"] = kept, action if game["half"] == NOTHING else game["half"]
    return kept


def restart(rules: Rules, all_: Games, index: int) -> None:
    game, seat = all_.games[index], all_.order[0]["seat"]
    copy_state(rules, all_.states[all_.games.size + 1], all_.states[index])
    game["own"], game["plies"] = below(all_.chance[index], rules.seats) if seat == ANY_SEAT else seat, 0
    game["turn"] = game["own"]
    for one in range(rules.seats):
        all_.scores[index, one] = rules.score(all_.states[index], one)
    play_others(rules, all_, index)


def play_others(rules: Rules, all_: Games, index: int) -> None:
    game, state, moves, chance = all_.games[index], all_.states[index], all_.moves[index], all_.chance[index]
    while game["plies"] < rules.max_plies:
        seat = mover(rules, state)
        if seat == OVER or (seat != CHANCE and all_.styles[game["own"], seat] == CALLER):
            break
        count = list_moves(rules, state, moves)
        if seat == CHANCE:
            move = moves[draw_by_odds(rules, state, moves, count, chance)]
        elif all_.styles[game["own"], seat] == GREEDY:
            move = greedy_move(rules, state, seat, moves, count, all_.states[all_.games.size], chance)
        else:
            move = moves[below(chance, count) if all_.styles[game["own"], seat] == RANDOM else 0]
        rules.play(state, signed(move))
        game["plies"] += 1
    arrive(rules, all_, index)


def arrive(rules: Rules, all_: Games, index: int) -> None:
    game, seat = all_.games[index], mover(rules, all_.states[index])
    game["status"] = ENDED if seat == OVER else CUT_SHORT if game["plies"] >= rules.max_plies else PLAYING
    game["count"], game["half"] = 0, NOTHING
    if game["status"] == PLAYING:
        game["turn"], game["count"] = seat, list_moves(rules, all_.states[index], all_.moves[index])


def show(rules: Rules, all_: Games, index: int, seen: Bits, mask: Bits) -> None:
    game, offsets = all_.games[index], all_.offsets
    rules.features(all_.states[index], signed(game["turn"]), all_.features)
    for feature in range(all_.features.size):
        seen[min(offsets[feature] + max(all_.features[feature], 0), offsets[feature + 1] - 1)] = 1
    if game["half"] != NOTHING:
        seen[offsets[all_.features.size] + game["half"]] = 1
    for place in range(game["count"]):
        mask[action_at(rules, all_, index, place)] = 1


def draw(rules: Rules, masks: Bits, spots: NDArray[np.float64], actions: NDArray[np.int64]) -> None:
    """For each mask, the allowed action that lies at its spot between 0 and 1."""
    for index in range(actions.size):
        allowed = 0
        for action in range(width_of(rules)):
            allowed += masks[index, action]
        wanted, passed, found = int(spots[index] * allowed), 0, 0
        for action in range(width_of(rules) - 1):
            passed += masks[index, action]
            found += passed <= wanted
        actions[index] = found
