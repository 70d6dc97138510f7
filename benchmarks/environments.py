"""The environments, beside PettingZoo's own Connect Four and pgx. It needs pygame and pgx."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from common import Trial, begin_table, row, run_parts

import sparring

SECONDS, ROUNDS = 1.0, 3
PGX_GAMES = {"connect-four": "connect_four", "othello": "othello", "2048": "2048"}
BATCHES = (1024, 8192)
STEPS_A_CALL = 32


def medians(*plays: Callable[[], int]) -> list[float]:
    """Each play returns its count of moves. They take turns, so that all meet the same machine."""
    rates: list[list[float]] = [[] for _ in plays]
    for play in plays:
        play()
    for _ in range(ROUNDS):
        for play, own in zip(plays, rates, strict=True):
            began, moves = time.perf_counter(), 0
            while (seconds := time.perf_counter() - began) < SECONDS:
                moves += play()
            own.append(moves / seconds)
    return [statistics.median(own) for own in rates]


def whole_game(env: Any, choose: Callable[[Any, np.ndarray], Any]) -> Callable[[], int]:
    def play() -> int:
        env.reset()
        moves = 0
        for agent in env.agent_iter():
            seen, _, ended, cut_short, _ = env.last()
            env.step(None if ended or cut_short else choose(env.action_space(agent), seen["action_mask"]))
            moves += not (ended or cut_short)
        return moves

    return play


def single(_: Trial) -> None:
    import pettingzoo

    chance = np.random.default_rng(1)
    choices = {
        "`action_space.sample(mask)`": lambda space, mask: space.sample(mask),
        "`rng.choice(np.flatnonzero(mask))`": lambda _, mask: chance.choice(np.flatnonzero(mask)),
    }
    begin_table("Random actions by", "Sparring, steps a second", "PettingZoo", "Times", "Unwrapped PettingZoo", "Times")
    for name, choose in choices.items():
        theirs = pettingzoo.make("aec", "classic/connect_four-v3")
        envs = sparring.pettingzoo_env("connect-four"), theirs, theirs.unwrapped
        own, wrapped, bare = medians(*(whole_game(env, choose) for env in envs))
        row([name, f"{own:,.0f}", f"{wrapped:,.0f}", f"{own / wrapped:.1f}", f"{bare:,.0f}", f"{own / bare:.1f}"])


def our_batch(game: str, count: int) -> Callable[[], int]:
    """The step that starts a game again is no move, and does not count."""
    envs = sparring.vector_env(game, count, "self")
    envs.reset(seed=1)

    def play() -> int:
        return sum(count - int(envs.step(envs.action_space.sample())[2].sum()) for _ in range(STEPS_A_CALL))

    return play


def pgx_batch(game: str, count: int, *, fused: bool) -> Callable[[], int]:
    """Drawing the actions is compiled with the step. If `fused`, so is the loop, which may drop unused observations."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make(PGX_GAMES[game])

    def step(carried: Any) -> Any:
        state, key = carried
        key, acting, stepping = jax.random.split(key, 3)
        actions = act_randomly(acting, state.legal_action_mask)
        return jax.vmap(auto_reset(env.step, env.init))(state, actions, jax.random.split(stepping, count)), key

    call = jax.jit((lambda one: jax.lax.fori_loop(0, STEPS_A_CALL, lambda _, two: step(two), one)) if fused else step)
    carried = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), count)), jax.random.PRNGKey(1)

    def play() -> int:
        nonlocal carried
        for _ in range(1 if fused else STEPS_A_CALL):
            carried = call(carried)
        jax.block_until_ready(carried)
        return count * STEPS_A_CALL

    return play


def vector(_: Trial) -> None:
    begin_table("Game", "Games at once", "Sparring, moves a second", "pgx", "pgx, with the loop compiled", "Times")
    for game in PGX_GAMES:
        for count in BATCHES:
            own, *theirs = medians(
                our_batch(game, count), *(pgx_batch(game, count, fused=one) for one in (False, True))
            )
            row([game, f"{count:,}", *(f"{rate:,.0f}" for rate in (own, *theirs)), f"{own / max(theirs):.1f}"])


if __name__ == "__main__":
    run_parts({"single": single, "vector": vector})
