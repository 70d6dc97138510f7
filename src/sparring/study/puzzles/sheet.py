"""Puzzles for paper, with the answers on a page of their own."""

from collections.abc import Sequence
from html import escape

from sparring.core.position import Game
from sparring.formats import printout
from sparring.games.registry import profile_of
from sparring.games.tactics import positions_of, theme_name
from sparring.study.puzzles.diagram import diagram, seat_symbol
from sparring.study.puzzles.puzzle import Puzzle
from sparring.util.errors import SettingError
from sparring.util.language import tr

LAYOUTS = 6, 12
_STYLE = """
.page { break-after: page; }
.page header { display: flex; justify-content: space-between; gap: 5mm; }
.page header span { flex: none; }
.grid { display: grid; gap: 2mm 4mm; }
.of-6 { grid-template-columns: repeat(2, minmax(0, 1fr)); }
.of-12 { grid-template-columns: repeat(3, minmax(0, 1fr)); font-size: 8.5pt; }
figure { margin: 0; text-align: center; break-inside: avoid; overflow-wrap: anywhere; }
figure > svg { display: block; width: 100%; }
.of-6 figure > svg { height: 72mm; }
.of-12 figure > svg { height: 52mm; }
.seat { width: 1.2em; height: 1.2em; vertical-align: -0.25em; }
.answers li { margin-bottom: 1mm; break-inside: avoid; overflow-wrap: anywhere; }
@media screen { .page { margin-bottom: 15mm; } }
"""


def check_layout(per_page: int | None) -> None:
    if per_page not in (None, *LAYOUTS):
        raise SettingError(tr("A page has 6 or 12 diagrams, not {count}. Choose one of those.", count=per_page))


def sheet_of(game: Game, puzzles: Sequence[Puzzle], per_page: int | None) -> str:
    return sheet(tr("{game}: puzzles", game=profile_of(game).title()), [(game, one) for one in puzzles], per_page)


def sheet(title: str, puzzles: Sequence[tuple[Game, Puzzle]], per_page: int | None = None, name: str = "_" * 26) -> str:
    check_layout(per_page)
    size = per_page or (LAYOUTS[0] if len(puzzles) <= LAYOUTS[0] else LAYOUTS[1])
    figures = [_figure(game, number, one) for number, (game, one) in enumerate(puzzles, 1)]
    label, heading = escape(tr("Name")), escape(tr("Answers"))
    header = f"<header><h1>{escape(title)}</h1><span>{label}: {escape(name)}</span></header>"
    grids = ("".join(figures[first : first + size]) for first in range(0, len(figures), size))
    pages = [f'<section class="page">{header}<div class="grid of-{size}">{grid}</div></section>' for grid in grids]
    answers = "".join(f"<li>{_answer(game, one)}</li>" for game, one in puzzles)
    last = f'<section class="answers"><h1>{heading}</h1><ol>{answers}</ol></section>'
    return printout.page(title, _STYLE, "".join(pages) + last)


def written_solution(game: Game, puzzle: Puzzle) -> str:
    """With the other side's moves in brackets, as books of problems have them."""
    positions = positions_of(game.parse(puzzle.position), puzzle.solution)
    moves = [
        (game._shown(move), before.turn == positions[0].turn)
        for move, before in zip(puzzle.solution, positions, strict=False)
    ]
    return " ".join(move if own else f"({move})" for move, own in moves)


def _figure(game: Game, number: int, puzzle: Puzzle) -> str:
    start = game.parse(puzzle.position)
    caption = f"<b>{number}.</b> {seat_symbol(game, start.turn)} {escape(puzzle.task(game))}"
    return f"<figure>{diagram(start)}<figcaption>{caption}</figcaption></figure>"


def _answer(game: Game, puzzle: Puzzle) -> str:
    others = [tr("or {moves}", moves=", ".join(map(game._shown, puzzle.also)))] if puzzle.also else []
    facts = [*others, ", ".join(map(theme_name, puzzle.themes)), str(puzzle.rating), puzzle.source]
    return f"<b>{escape(written_solution(game, puzzle))}</b> \u2014 {escape('; '.join(filter(None, facts)))}"
