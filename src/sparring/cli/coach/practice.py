"""`sparring practise` and `sparring drill`: puzzles and endings in the terminal, a typed line at a time."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from sparring.cli import options, output
from sparring.cli.coach.stores import opened_history
from sparring.util.errors import SettingError, SparringError, unknown
from sparring.util.language import tr
from sparring.util.settings import require

if TYPE_CHECKING:
    from sparring.club.practice import Attempt, Practice
    from sparring.core.agent import Entrant
    from sparring.core.position import Game, Position

_HINT, _SKIP, _QUIT = "hint", "skip", "quit"


def practise(
    game: options.GameName,
    pupil: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose rating and homework. By default your own.")
    ] = None,
    theme: Annotated[str | None, typer.Option(metavar="NAME", help="Only puzzles with this theme.")] = None,
    count: Annotated[int | None, options.number("Stop after so many.")] = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Solve puzzles that adapt to you. Those that you miss come back later."""
    from sparring.catalog.agents import find_agent
    from sparring.catalog.games import find_game
    from sparring.club.practice import Practice
    from sparring.club.roster import Roster
    from sparring.core.agent import Entrant
    from sparring.core.random import seed_or_new
    from sparring.games.registry import profile_of
    from sparring.study.library.entry import names_of
    from sparring.study.puzzles.puzzle import known_theme
    from sparring.study.puzzles.solving import REFUTING_SECONDS
    from sparring.table.autosave import OWNER

    require("--count", count, 1, 10**6)
    chosen, chance, results = find_game(game), random.Random(seed_or_new(seed)), list[bool]()
    name, theme = names_of(chosen)[1], theme and known_theme(theme)
    judge = Entrant("best", find_agent(profile_of(chosen).judge(REFUTING_SECONDS), chosen, 0))
    with opened_history() as history:
        practice = Practice(history, Roster(history).named(pupil).id if pupil else OWNER)
        while len(results) != count and (done := _solve(practice, chosen, practice.next(chosen, theme, chance), judge)):
            results.append(not done.missed)
            output.say(tr("Your rating: {rating}", rating=round(practice.rating(name).value)) + "\n")
        output.answer({"tried": len(results), "solved": sum(results), "rating": round(practice.rating(name).value)})


def _solve(practice: Practice, game: Game, attempt: Attempt, judge: Entrant) -> Attempt | None:
    """None if the solver leaves."""
    from sparring.study.puzzles import solving
    from sparring.study.puzzles.sheet import written_solution

    puzzle, shown = attempt.puzzle, None
    while attempt.done is None:
        position = solving.reached(game, puzzle, attempt.ply)
        if position != shown:
            _draw(shown := position)
            if not attempt.ply:
                output.say(puzzle.task(game) + " " + tr("Type a move, ? for a hint, skip, or q to leave."))
        if (typed := _typed(position)) == _QUIT:
            return None
        if typed == _HINT:
            attempt = practice.hint(attempt)
            output.say(solving.hint(game, puzzle, attempt.ply, attempt.hints).text)
        elif typed == _SKIP:
            attempt = practice.give_up(attempt)
        else:
            attempt, moves = practice.move(game, attempt, typed)
            if not moves:
                output.say(solving.refutation(judge, position, position.move(typed), to_win=puzzle.also is None).text)
            elif moves[1:]:
                output.say(tr("Right. The reply is {moves}.", moves=" ".join(map(game._shown, moves[1:]))))
    said = tr("The solution: {moves}. It will come back later.") if attempt.missed else tr("Solved: {moves}")
    output.say(said.format(moves=written_solution(game, puzzle)))
    return attempt


def drill(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Draughts, in any variant.")],
    material: Annotated[
        str | None,
        typer.Argument(metavar="[MATERIAL]", help='Yours, then the other side\'s: "3K v 1K". Without it, a list.'),
    ] = None,
    goal: Annotated[
        str | None, typer.Option(metavar="win|draw", help="By default a win, if the material has one.")
    ] = None,
    text: Annotated[str | None, typer.Option("--position", metavar="TEXT", help="An ending of your own.")] = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Play an ending against perfect defence, and hear at once if a move throws the result away."""
    from sparring.catalog.agents import find_agent
    from sparring.core.agent import Entrant
    from sparring.core.random import seed_or_new
    from sparring.study import drills

    if goal not in (None, "win", "draw"):
        raise unknown("value", str(goal), ("win", "draw"), owner="--goal")
    if text and (material or goal):
        raise SettingError("--position is a drill by itself. Leave out the material and --goal.")
    start = options.position(game, text)
    usual = drills.endings_of(start.game).usual()
    if not (material or text):
        if not output.answer({"materials": [{"material": key, "name": name} for key, name in usual.items()]}):
            output.columns(["Material", ""], usual.items(), numbers_to=0)
            output.say(f'\nChoose one, or any other: sparring drill {start.game} "3K v 1K"')
        return
    judge = Entrant("best", find_agent(drills.JUDGE, start.game, 0))
    if material:
        start, _ = drills.new_drill(judge, start.game, material, cast(Any, goal), random.Random(seed_or_new(seed)))
    position, moves, thrown = start, list[str](), list[str]()
    first = now = drills.standing(judge, start)
    _draw(position)
    output.say(f"{now} " + tr("Type a move, ? for a hint, or q to leave."))
    while not position.over and (typed := _typed(position)) not in (_QUIT, _SKIP):
        if typed == _HINT:
            output.say(tr("Play {move}.", move=start.game._shown(now.best)))
            continue
        found = drills.answer(judge, position, typed)
        if found.thrown:
            thrown.append(typed)
        else:
            moves += map(str, filter(None, (typed, found.reply)))
            _draw(position := found.position)
        reply = found.reply and tr("The reply is {move}.", move=start.game._shown(found.reply))
        output.say(" ".join(map(str, filter(None, (reply, found.said, found.standing)))))
        now = found.standing or now
    facts = {"position": str(start), "goal": first.proof.result, "plies": first.proof.plies}
    output.answer(facts | {"moves": moves, "thrown": thrown, "over": position.over})


def _draw(position: Position) -> None:
    from sparring.cli.terminal.board import draw
    from sparring.games.registry import profile_of
    from sparring.table.status import describe

    console, turned = output.console(), position.turn >= 0 and profile_of(position.game).sits_opposite(position.turn)
    console.print(draw(position, console, spare=console.height, turned=turned), soft_wrap=True)
    output.say(describe(position))


def _typed(position: Position) -> str:
    """A legal move, or what else is wanted."""
    from sparring.cli.terminal.person import HINT_WORDS, QUIT_WORDS

    words = (
        dict.fromkeys(HINT_WORDS, _HINT) | dict.fromkeys(QUIT_WORDS, _QUIT) | dict.fromkeys((_SKIP, tr("skip")), _SKIP)
    )
    while True:
        try:
            typed = input("> ").strip()
            return str(position.move(typed))
        except EOFError:
            return _QUIT
        except SparringError as error:
            if typed.lower() in words:
                return words[typed.lower()]
            output.say(str(error))
