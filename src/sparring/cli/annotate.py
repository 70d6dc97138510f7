"""`sparring analyse --pdn`."""

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import typer

from sparring.catalog.agents import find_agent
from sparring.cli import output
from sparring.cli.progress import progress_bar
from sparring.core.agent import Entrant, optionally
from sparring.core.position import Game, Move, Position
from sparring.formats import outputs
from sparring.formats.game_files import Mistake, Replayed, Scoresheets, value_of
from sparring.games.registry import scoresheets
from sparring.study.analysis import check_judge
from sparring.study.review import judged
from sparring.util.errors import SettingError
from sparring.util.text_file import TextFile

_LINE_PLIES = 8


def annotate(game: Game, named: bool, source: TextFile, out: Path | None, agent: str, seed: int) -> None:
    """Unless the variant was `named`, each game is judged under the rules that its tags give."""
    pdn = scoresheets()[".pdn"]
    pdn.check(game)
    outputs.check(out, pdn.kind)  # It may be the source, of which a copy is kept.
    rules = game if named else None
    total = sum(one.plies for one in pdn.read(source, rules))
    with contextlib.ExitStack() as stack:
        review = _Review(pdn, agent, seed, stack)
        review.judge_of(game)
        with progress_bar() as show:
            plies = itertools.count(1)
            games = review.each(
                pdn.read(source, rules), lambda: show(next(plies) / total, f"game {len(review.games) + 1}", "")
            )
            if out:
                texts = itertools.starmap(pdn.annotated, games)
                output.note_backup(outputs.write_texts(out, pdn.kind, texts, backup=True))
            for _ in games:
                pass
    review.report(out)


class _Judged(NamedTuple):
    """A game, its mistakes, and how many of its plies were looked at."""

    game: Replayed
    mistakes: list[Mistake]
    plies: int


class _Review:
    def __init__(self, pdn: Scoresheets, agent: str, seed: int, stack: contextlib.ExitStack) -> None:
        self._pdn, self._agent, self._seed, self._stack = pdn, agent, seed, stack
        self._judges: dict[Game, Entrant] = {}
        self.games: list[_Judged] = []
        self._stopped = False

    def judge_of(self, game: Game) -> Entrant:
        if game not in self._judges:
            self._judges[game] = judge = Entrant(self._agent, find_agent(self._agent, game, self._seed))
            self._stack.callback(optionally, judge.agent, "close")
            check_judge(judge)
            if getattr(judge.agent, "ranks_only", False):
                raise SettingError(f"{judge.name} guesses no scores, so it cannot tell a mistake. Use best or mcts.")
        return self._judges[game]

    def each(
        self, games: Iterator[Replayed], on_ply: Callable[[], None]
    ) -> Iterator[tuple[Replayed, list[Mistake], int | None]]:
        """After Ctrl-C, the remaining games pass through as they are."""
        for game in games:
            if self._stopped:
                yield game, [], None
                continue
            found, plies = list[Mistake](), 0
            try:
                for position, move in game.steps():
                    found += self._mistake(game, plies, position, move)
                    plies += 1
                    on_ply()
            except KeyboardInterrupt:
                self._stopped = True
            self.games.append(_Judged(dataclasses.replace(game, steps=list, written=None), found, plies))
            yield game, found, plies

    def _mistake(self, game: Replayed, ply: int, position: Position, move: Move) -> list[Mistake]:
        if len(position.moves()) == 1:
            return []
        one = judged(self.judge_of(position.game), ply, position, move, prove=False)
        if not one.mark:
            return []
        number = self._pdn.move_number(game, ply)
        return [
            Mistake(ply + 1, number, one.move, one.mark, one.value, one.best, one.better[:_LINE_PLIES], one.given_away)
        ]

    def report(self, out: Path | None) -> None:
        entries = [
            {
                "tags": game.tags,
                "plies": game.plies,
                "analysed": plies,
                "error": game.error or (_cut_short(game, plies) if plies < game.plies else None),
                "doubt": game.doubt,
                "mistakes": [one._asdict() for one in found],
            }
            for game, found, plies in self.games
        ]
        errors = [
            f"Game {at}, from line {game.line}: {game.error}"
            for at, (game, _, _) in enumerate(self.games, 1)
            if game.error
        ]
        errors = ["Stopped by Ctrl-C. The games after this one are not analysed."] * self._stopped + errors
        if not output.answer({"games": entries, "file": out and str(out)} | ({"error": errors[0]} if errors else {})):
            for number, one in enumerate(self.games, 1):
                _show(number, *one)
            where = f"The annotated games are in {out}" if out else "To keep the marks and lines, add --out FILE.pdn"
            output.say("\n".join([*errors, where]))
        if errors:
            raise typer.Exit(output.INTERRUPTED if self._stopped else output.FAILED)


def _cut_short(game: Replayed, plies: int) -> str:
    return f"stopped after {plies} of {game.plies} plies"


def _show(number: int, game: Replayed, found: list[Mistake], plies: int) -> None:
    players = " - ".join(filter(None, (value_of(game.tags or {}, colour) for colour in ("White", "Black"))))
    verdict = output.counted(len(found), "mistake")
    if plies < game.plies:
        verdict = _cut_short(game, plies) + f", with {verdict} so far" * bool(found)
    elif game.error:
        verdict = f"{verdict} in the {plies} plies that can be played" if plies else "not analysed"
    output.say(f"Game {number}{players and ', '}{players}: {verdict}")
    shown = game.final.game._shown if game.final else str
    rows = [
        [
            f"  {at} {shown(move)}{mark}",
            f"{best:.2f}",
            f"{value:.2f}",
            " ".join(map(shown, line)) + "  (keeps the material)" * bool(given),
        ]
        for _, at, move, mark, value, best, line, given in found
    ]
    if rows:
        output.columns(["  Move", "Before", "After", "Better"], rows, numbers_to=3)
    output.say("")
