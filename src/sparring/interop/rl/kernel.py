"""Steps any number of games by actions, and writes what each one's next decision sees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.observation import Bits, width_of, write_features
from sparring.core.random import below, signed
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State, list_moves
from sparring.core.steps import action_of, copy_state, draw_by_odds, mover
from sparring.jit.intrinsics import borrowed
from sparring.search.baselines import GREEDY, RANDOM, greedy_move

CALLER = -1  # A style of play, beside those of the baselines.
ANY_SEAT = NOTHING = -1
STEP, PICK, RESTART, LOAD = range(4)
LEAVE, FROM_OPENING, FROM_STATE = range(3)  # In place of an action, in `RESTART` and `LOAD`.
PLAYING, TERMINATED, TRUNCATED = range(3)

GAME = np.dtype([(name, np.int64) for name in ("status", "own", "turn", "plies", "count", "half")], align=True)
SETTINGS = np.dtype([("seat", np.int64), ("penalised", np.int64), ("penalty", np.float64)], align=True)


class Batch(NamedTuple):
    """A game's `moves` are those still in question. If several share the action taken, that is its `half`."""

    games: NDArray[np.void]
    states: State  # Of each game, then a scratch state and the opening.
    moves: Moves
    scores: NDArray[np.float64]
    chance: NDArray[np.uint64]
    styles: NDArray[np.int64]  # Of each seat, for each seat that the caller may have.
    settings: NDArray[np.void]
    features: NDArray[np.int64]
    offsets: NDArray[np.int64]  # Where each feature's bits begin, and then those of the half-made choice.


def run(
    rules: Rules,
    batch: Batch,
    task: int,
    actions: NDArray[np.int64],
    observations: Bits,
    masks: Bits,
    rewards: NDArray[np.float64],
) -> int:
    """Returns the first game whose action is masked out, and then changes none; or else `NOTHING`.

    `PICK` only narrows the moves down, and `LOAD` goes on from states that were put there from outside.
    """
    batch, observations, masks, rewards = borrowed(batch), borrowed(observations), borrowed(masks), borrowed(rewards)
    settings = batch.settings[0]
    if task in (STEP, PICK) and not settings["penalised"]:
        for index in range(batch.games.size):
            if batch.games[index]["status"] == PLAYING and not allows(rules, batch, index, actions[index]):
                return index
    for index in range(batch.games.size):
        game, state = batch.games[index], batch.states[index]
        if task == RESTART:
            if actions[index] != LEAVE:
                restart(rules, batch, index, actions[index] == FROM_OPENING)
        elif task == LOAD:
            if actions[index] != LEAVE:
                arrive(rules, batch, index)
        elif game["status"] != PLAYING:
            if task == STEP:
                restart(rules, batch, index, True)
        elif settings["penalised"] and not allows(rules, batch, index, actions[index]):
            game["status"], game["count"] = TERMINATED, 0
            rewards[index, game["turn"]] = -settings["penalty"]
        elif narrow(rules, batch, index, actions[index]) == 1 and task == STEP:
            rules.play(state, signed(batch.moves[index, 0]))
            game["plies"] += 1
            play_others(rules, batch, index)
        for seat in range(rules.seats):
            score = float(rules.score(state, seat))
            rewards[index, seat] += score - batch.scores[index, seat]
            batch.scores[index, seat] = score
        observe(rules, batch, index, observations[index], masks[index])
    return NOTHING


def action_at(rules: Rules, batch: Batch, index: int, place: int) -> int:
    if batch.games[index]["half"] == NOTHING:
        return action_of(rules, batch.states[index], batch.moves[index, place])
    return place % width_of(rules)


def allows(rules: Rules, batch: Batch, index: int, action: int) -> bool:
    for place in range(batch.games[index]["count"]):  # noqa: SIM110
        if action_at(rules, batch, index, place) == action:
            return True
    return False


def narrow(rules: Rules, batch: Batch, index: int, action: int) -> int:
    game, kept = batch.games[index], 0
    for place in range(game["count"]):
        if action_at(rules, batch, index, place) == action:
            batch.moves[index, kept] = batch.moves[index, place]
            kept += 1
    game["count"], game["half"] = kept, action if game["half"] == NOTHING else game["half"]
    return kept


def restart(rules: Rules, batch: Batch, index: int, from_opening: bool) -> None:
    game, seat = batch.games[index], batch.settings[0]["seat"]
    if from_opening:
        copy_state(rules, batch.states[batch.games.size + 1], batch.states[index])
    game["own"], game["plies"] = below(batch.chance[index], rules.seats) if seat == ANY_SEAT else seat, 0
    game["turn"] = game["own"]
    for one in range(rules.seats):
        batch.scores[index, one] = rules.score(batch.states[index], one)
    play_others(rules, batch, index)


def play_others(rules: Rules, batch: Batch, index: int) -> None:
    game, state, moves, chance = batch.games[index], batch.states[index], batch.moves[index], batch.chance[index]
    while game["plies"] < rules.max_plies:
        seat = mover(rules, state)
        if seat == OVER or (seat != CHANCE and batch.styles[game["own"], seat] == CALLER):
            break
        count = list_moves(rules, state, moves)
        if seat == CHANCE:
            move = moves[draw_by_odds(rules, state, moves, count, chance)]
        elif batch.styles[game["own"], seat] == GREEDY:
            move = greedy_move(rules, state, seat, moves, count, batch.states[batch.games.size], chance)
        else:
            move = moves[below(chance, count) if batch.styles[game["own"], seat] == RANDOM else 0]
        rules.play(state, signed(move))
        game["plies"] += 1
    arrive(rules, batch, index)


def arrive(rules: Rules, batch: Batch, index: int) -> None:
    game, seat = batch.games[index], mover(rules, batch.states[index])
    game["status"] = TERMINATED if seat == OVER else TRUNCATED if game["plies"] >= rules.max_plies else PLAYING
    game["count"], game["half"] = 0, NOTHING
    if game["status"] == PLAYING:
        game["turn"], game["count"] = seat, list_moves(rules, batch.states[index], batch.moves[index])


def observe(rules: Rules, batch: Batch, index: int, observation: Bits, mask: Bits) -> None:
    game, offsets = batch.games[index], batch.offsets
    write_features(rules, batch.states[index], signed(game["turn"]), offsets, batch.features, observation)
    if game["half"] != NOTHING:
        observation[offsets[batch.features.size] + game["half"]] = 1
    for place in range(game["count"]):
        mask[action_at(rules, batch, index, place)] = 1


def sample(rules: Rules, masks: Bits, quantiles: NDArray[np.float64], actions: NDArray[np.int64]) -> None:
    """For each mask, the allowed action that lies at its quantile, from 0 to 1."""
    for index in range(actions.size):
        allowed = 0
        for action in range(width_of(rules)):
            allowed += masks[index, action]
        wanted, passed, found = int(quantiles[index] * allowed), 0, 0
        for action in range(width_of(rules) - 1):
            passed += masks[index, action]
            found += passed <= wanted
        actions[index] = found
