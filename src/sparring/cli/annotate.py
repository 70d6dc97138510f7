"""`sparring analyse --pdn`."""

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import typer

from sparring.catalog import annotation
from sparring.catalog.agents import find_agent
from sparring.catalog.analysis import check_judge
from sparring.cli import output
from sparring.cli.progress import progress_bar
from sparring.core.agent import Entrant, optionally
from sparring.core.errors import SettingError
from sparring.core.position import Game
from sparring.core.text_file import TextFile
from sparring.formats import outputs
from sparring.formats.pdn import reading, writing
from sparring.formats.pdn.games import PdnGame
from sparring.formats.pdn.tags import check_game, value_of
from sparring.search.draughts.thumb import RulesOfThumb


def annotate(game: Game, named: bool, source: TextFile, out: Path | None, agent: str, seed: int) -> None:
    """Unless the variant was `named`, each game is judged under the rules that its tags give."""
    check_game(game)
    outputs.check(out, outputs.Kind.PDN)  # It may be the source, of which a copy is kept.
    rules = game if named else None
    total = sum(one.plies for one in reading.read_games(source, rules))
    with contextlib.ExitStack() as stack:
        review = _Review(agent, seed, stack)
        review.judge_of(game)
        with progress_bar() as show:
            plies = itertools.count(1)
            games = review.each(
                reading.read_games(source, rules),
                lambda: show(next(plies) / total, f"game {len(review.games) + 1}", ""),
            )
            if out:
                output.note_backup(writing.write_games(out, games, backup=True))
            for _ in games:
                pass
    review.report(out)


class _Judged(NamedTuple):
    """A game without its moves, its mistakes, and how many of its plies were looked at."""

    game: PdnGame
    mistakes: list[annotation.Mistake]
    plies: int


class _Review:
    def __init__(self, agent: str, seed: int, stack: contextlib.ExitStack) -> None:
        self._agent, self._seed, self._stack = agent, seed, stack
        self._judges: dict[Game, Entrant] = {}
        self.games: list[_Judged] = []
        self._stopped = False

    def judge_of(self, game: Game) -> Entrant:
        if game not in self._judges:
            self._judges[game] = judge = Entrant(self._agent, find_agent(self._agent, game, self._seed))
            self._stack.callback(optionally, judge.agent, "close")
            check_judge(judge)
            if isinstance(judge.agent, RulesOfThumb):
                raise SettingError("rules guesses no scores, so it cannot tell a mistake. Use best or mcts.")
        return self._judges[game]

    def each(self, games: Iterator[PdnGame], on_ply: Callable[[], None]) -> Iterator[PdnGame]:
        """After Ctrl-C, the remaining games pass through as they are."""
        for game in games:
            verdicts = list[annotation.Mistake | None]()
            if self._stopped:
                yield game
                continue
            try:
                for verdict in annotation.verdicts(game, self.judge_of(game.start.game)) if game.start else ():
                    verdicts.append(verdict)
                    on_ply()
            except KeyboardInterrupt:
                self._stopped = True
            bare, found = dataclasses.replace(game, moves=[], notes=[]), [*filter(None, verdicts)]
            self.games.append(_Judged(bare, found, len(verdicts)))
            yield annotation.annotated(game, found, len(verdicts))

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
            for number, judged in enumerate(self.games, 1):
                _show(number, *judged)
            where = f"The annotated games are in {out}" if out else "To keep the marks and lines, add --out FILE.pdn"
            output.say("\n".join([*errors, where]))
        if errors:
            raise typer.Exit(output.INTERRUPTED if self._stopped else output.FAILED)


def _cut_short(game: PdnGame, plies: int) -> str:
    return f"stopped after {plies} of {game.plies} plies"


def _show(number: int, game: PdnGame, found: list[annotation.Mistake], plies: int) -> None:
    players = " - ".join(filter(None, (value_of(game.tags, colour) for colour in ("White", "Black"))))
    verdict = output.counted(len(found), "mistake")
    if plies < game.plies:
        verdict = _cut_short(game, plies) + f", with {verdict} so far" * bool(found)
    elif game.error:
        verdict = f"{verdict} in the {plies} plies that can be played" if plies else "not analysed"
    output.say(f"Game {number}{players and ', '}{players}: {verdict}")
    shown = game.start.game._shown if game.start else str
    rows = [
        [
            f"  {one.number} {shown(one.move)}{one.mark}",
            f"{one.best:.2f}",
            f"{one.value:.2f}",
            " ".join(map(shown, one.line)),
        ]
        for one in found
    ]
    if rows:
        output.table(["  Move", "Before", "After", "Better"], rows, numbers_to=3)
    output.say("")
