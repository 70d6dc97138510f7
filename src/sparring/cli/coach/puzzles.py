"""`sparring puzzles` and `sparring problem`."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.cli.coach.stores import opened_history, opened_library
from sparring.cli.progress import progress_bar
from sparring.formats import outputs
from sparring.util.errors import FileError, SettingError
from sparring.util.language import tr, trn
from sparring.util.paths import user_path
from sparring.util.settings import require
from sparring.util.units import write_number

if TYPE_CHECKING:
    from sparring.core.position import Game
    from sparring.study.puzzles.mining import Source
    from sparring.study.puzzles.puzzle import Puzzle
    from sparring.util.text_file import TextFile

_MOST = 100_000
_SECONDS_A_PUZZLE, _LEAST_SECONDS = 4, 40


def puzzles(
    game: options.GameName,
    files: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="FILE", help="Games to mine, or puzzles that --out wrote. Repeats."),
    ] = None,
    library: Annotated[bool, typer.Option("--library", help="Mine the library, with the games played here.")] = False,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Mine only this player's games in the library.")
    ] = None,
    self_play: Annotated[
        bool, typer.Option("--self-play", help="Mine new games, though some puzzles are shipped.")
    ] = False,
    theme: Annotated[str | None, typer.Option(metavar="NAME", help="Only those with this theme.")] = None,
    rating: Annotated[int | None, options.number("Of ready puzzles, take those nearest to this rating.")] = None,
    count: Annotated[int, options.number("How many.")] = 12,
    time: Annotated[
        str | None, typer.Option(metavar="TIME", help="Stop mining then. By default 4s a puzzle, or 40s.")
    ] = None,
    out: Annotated[Path | None, options.path("Write them as FILE.pdn, or else as JSON.")] = None,
    sheet: Annotated[Path | None, options.path("Write diagrams and answers to print.", metavar="FILE.html")] = None,
    per_page: Annotated[
        int | None, options.number("6 or 12 diagrams. By default 12, if there are more than 6.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Add them to those that the app and `practise` set.")] = False,
    encoding: options.Encoding = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Find puzzles in games, or take shipped ones, for a sheet or a file."""
    from sparring.catalog.games import find_game, in_full
    from sparring.core.random import seed_or_new
    from sparring.games.registry import scoresheets
    from sparring.study.puzzles import files as stored
    from sparring.study.puzzles import sheet as paper
    from sparring.study.puzzles.puzzle import choose, known_theme
    from sparring.study.two_seats import check_no_chance
    from sparring.util.text_file import TextFile

    check_no_chance(chosen := find_game(game))
    require("--count", count, 1, _MOST)
    paper.check_layout(per_page)
    seconds = max(_LEAST_SECONDS, _SECONDS_A_PUZZLE * count) if time is None else options.seconds(time)
    require("--time", seconds, 0.001, 10**7)
    texts, theme = [TextFile(user_path(name), encoding) for name in files or ()], theme and known_theme(theme)
    if form := scoresheets().get(out.suffix.lower() if out else ""):
        form.check(chosen)
    kind, inputs = form.kind if form else outputs.Kind.PUZZLES, [text.path for text in texts]
    outputs.check(out, kind, sheet, *inputs)
    outputs.check(sheet, outputs.Kind.PRINTOUT, *inputs)
    seed, library = seed_or_new(seed), library or player is not None
    games = [text for text in texts if not stored.holds_puzzles(text)]
    ready = [one for text in texts if text not in games for one in stored.read(text, chosen)]
    unnamed = not (texts or library or self_play)
    found = choose(stored.shipped(chosen) if unnamed else ready, count, theme, rating, random.Random(seed))
    stopped = False
    if len(found) < count and (games or library or self_play or unnamed):
        stopped = _mine(chosen, games, library, player, self_play or unnamed, theme, count, seconds, seed, found)
    if out and found:
        command = (
            f"sparring puzzles {chosen} --self-play --count {count} --seed {seed}" if self_play and not texts else ""
        )
        written = stored.as_games(form, chosen, found) if form else [stored.as_json(chosen, found, command)]
        output.note_backup(outputs.write_texts(out, kind, written, backup=bool(form)))
    if sheet and found:
        outputs.write(sheet, outputs.Kind.PRINTOUT, paper.sheet_of(chosen, found, per_page).encode(errors="replace"))
    if keep:
        _keep(chosen, found)
    if not output.answer({"puzzles": [one.as_fields() for one in found], "game": in_full(chosen)}):
        _show(chosen, found, [*filter(None, (out, sheet))])
    for path in () if found else filter(None, (out, sheet)):
        output.note(tr("{path} was not written, since no puzzle was found.", path=path))
    if len(found) < count and not stopped and (games or not texts):
        output.note(
            tr(
                "Found {found} of {count}. For more, give more games or a longer --time.",
                found=write_number(len(found)),
                count=write_number(count),
            )
        )
    if stopped:
        raise typer.Exit(output.INTERRUPTED)


def _mine(
    game: Game,
    files: Sequence[TextFile],
    library: bool,
    player: str | None,
    self_play: bool,
    theme: str | None,
    count: int,
    seconds: float,
    seed: int,
    found: list[Puzzle],
) -> bool:
    """Adds to `found`, and returns whether Ctrl-C stopped it."""
    from sparring.study.library.query import Query
    from sparring.study.puzzles.mining import Miner, mine
    from sparring.study.puzzles.sources import sources_of

    with contextlib.ExitStack() as stack:
        sources = [_of_file(file, game) for file in files]
        if library:
            games = stack.enter_context(opened_library()).shuffled(Query(game, player or ""), random.Random(seed))
            if (first := next(games, None)) is None and not (files or self_play):
                if player:
                    raise SettingError(
                        tr(
                            "The library has no game of {player} in {game}. Look with `sparring library find`.",
                            player=player,
                            game=game,
                        )
                    )
                raise SettingError(
                    tr("The library has no game in {game}. Look with `sparring library find`.", game=game)
                )
            sources.append(sources_of(itertools.chain([first] if first else [], games), game))
        miner, show, before = (
            Miner(game, seed, theme, [one.position for one in found]),
            stack.enter_context(progress_bar()),
            len(found),
        )
        every = itertools.chain(*sources, miner.self_play() if self_play else ())
        try:
            found.extend(
                mine(
                    miner,
                    every,
                    count - before,
                    seconds,
                    lambda more, done: show(done, _counted(before + more), ""),
                )
            )
        except KeyboardInterrupt:
            return True
    return False


def _of_file(file: TextFile, game: Game) -> Iterator[Source]:
    """A game keeps the rules that its file gives it, unless no game there has these."""
    from sparring.study.puzzles.sources import sources_of
    from sparring.study.replay import replay

    try:
        fitting = next(sources_of(replay(file, None), game), None)
    except FileError:
        fitting = None
    for number, one in enumerate(replay(file, None if fitting else game), 1):
        if one.error:
            output.note(f"{one.place(file, number)}: {one.error}")
        yield from sources_of([one], game)


def _keep(game: Game, found: Sequence[Puzzle]) -> None:
    from sparring.club.puzzles import keep_puzzles

    with opened_history() as history:
        kept = keep_puzzles(history, game, found)
    output.note(trn("Kept {number} new puzzle.", "Kept {number} new puzzles.", kept, number=write_number(kept)))


def _counted(count: int) -> str:
    return trn("{number} puzzle", "{number} puzzles", count, number=write_number(count))


def _show(game: Game, found: Sequence[Puzzle], files: Sequence[Path]) -> None:
    from sparring.games.tactics import theme_name
    from sparring.study.puzzles.sheet import written_solution

    for number, one in enumerate([] if files else found, 1):
        output.say(f"{number}. {game.parse(one.position)._shown()}")
        facts = [", ".join(map(theme_name, one.themes)), tr("rating {rating}", rating=one.rating), one.source]
        output.say(f"   {written_solution(game, one)}   {'; '.join(filter(None, facts))}")
    counted, where = _counted(len(found)), tr(" and ").join(map(str, files))
    output.say(tr("{puzzles}, in {files}.", puzzles=counted, files=where) if files and found else f"{counted}.")


def problem(
    game: options.GameName,
    text: Annotated[str, typer.Argument(metavar="POSITION", help="The side to move is to win.")],
    solution: Annotated[
        str | None, typer.Option(metavar="MOVES", help="The composer's, for both sides. By default the engine's.")
    ] = None,
    time: Annotated[str, typer.Option(metavar="TIME", help="For each move.")] = "1s",
    as_json: options.Json = False,
) -> None:
    """Say whether a composed problem's solution is unique at every move, and list the others."""
    from sparring.catalog.agents import find_agent
    from sparring.games.registry import profile_of
    from sparring.study.puzzles import problems
    from sparring.study.two_seats import check_no_chance

    start = options.position(game, text)
    check_no_chance(start.game)
    if (seconds := options.seconds(time)) <= 0:
        raise SettingError(tr("--time must be more than zero. Give one such as 1s."))
    given = problems.typed_solution(start, solution) if solution else []
    found = problems.check(find_agent(profile_of(start.game).judge(seconds), start.game, 0), start, given)
    if not output.answer(found.as_fields()):
        shown = start.game._shown
        rows = [
            [f"{number}.", shown(turn.move), tr("yes") if turn.wins else tr("no"), ", ".join(map(shown, turn.others))]
            for number, turn in enumerate(found.turns, 1)
        ]
        output.columns(["", tr("Move"), tr("Winning"), tr("Other winning moves")], rows, numbers_to=0)
        output.say(f"\n{' '.join(map(shown, found.solution))}\n{found.verdict()}")
