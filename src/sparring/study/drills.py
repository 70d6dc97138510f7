"""Endings against perfect defence. The judge has the tablebases, and proves each result under the draw rules."""

import math
import random
from typing import NamedTuple

from sparring.core.agent import Entrant, MoveValue, optionally
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof, Result, share_of
from sparring.games.profile import Endings
from sparring.games.registry import profile_of
from sparring.util.errors import SettingError, UnsolvedError
from sparring.util.language import tr

JUDGE = "best:time=5s"  # It answers as soon as it has its proofs.


class Standing(NamedTuple):
    """What the side to move can force, and by which move."""

    proof: Proof
    best: Move

    def __str__(self) -> str:
        count = math.ceil((self.proof.plies or 0) / 2)
        if self.proof.result == "win":
            return tr("You win in {count}.", count=count) if count else tr("You can win.")
        return tr("It is a draw with best play.") if self.proof.result == "draw" else tr("You lose against best play.")


class Answer(NamedTuple):
    """A move that has `thrown` a result away is not made. Otherwise the `reply` follows, unless the game is over."""

    thrown: Result | None
    reply: Move | None
    position: Position
    standing: Standing | None
    said: str


def endings_of(game: Game) -> Endings:
    if (found := profile_of(game).endings()) is None:
        raise SettingError(tr("There are no tablebases for {game}. Choose draughts, without huffing.", game=game))
    return found


def new_drill(
    judge: Entrant, game: Game, material: str, goal: Result | None, chance: random.Random
) -> tuple[Position, Standing]:
    """Without a goal, a win if the material has one."""
    found = endings_of(game).positions(material, chance)
    for result in (goal,) if goal else ("win", "draw"):
        for position in chance.sample(found[result], len(found[result])):
            if (now := standing(judge, position)).proof.result == result:
                return position, now
    if goal == "draw":
        raise SettingError(tr("No draw was found with this material. Choose another, or play for a win."))
    raise SettingError(tr("No win was found with this material. Choose another, or play for a draw."))


def standing(judge: Entrant, position: Position) -> Standing:
    best = _ranked(judge, position)[0].move
    return Standing(_proof(judge, position, best), best)


def answer(judge: Entrant, position: Position, text: str) -> Answer:
    move, before = position.move(text), standing(judge, position)
    if share_of(kept := _proof(judge, position, move)) < share_of(before.proof):
        said = {
            ("win", "draw"): tr("{move} throws the win away: it only draws."),
            ("win", "loss"): tr("{move} throws the win away: it loses."),
            ("draw", "loss"): tr("{move} throws the draw away: it loses."),
        }[before.proof.result, kept.result]
        return Answer(before.proof.result, None, position, before, said.format(move=position.game._shown(move)))
    reached = position.play(move)
    reply = None if reached.over else _ranked(judge, reached)[0].move
    if (reached := reached.play(reply) if reply else reached).over:
        ends = {1.0: tr("You have won."), 0.5: tr("You have held the draw."), 0.0: tr("You have lost.")}
        return Answer(None, reply, reached, None, ends[reached.scores[position.turn]])
    slower = kept.result == "win" and (kept.plies or 0) > (before.proof.plies or math.inf)
    return Answer(None, reply, reached, standing(judge, reached), tr("That wins too, but more slowly.") * slower)


def _ranked(judge: Entrant, position: Position) -> list[MoveValue]:
    return list(optionally(judge.agent, "analyse", position))


def _proof(judge: Entrant, position: Position, move: Move) -> Proof:
    found: Proof | None = optionally(judge.agent, "proof", position, move)
    if found is None:
        raise UnsolvedError(tr("This position is beyond the tablebases. Choose one with fewer pieces."))
    return found
