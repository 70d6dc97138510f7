"""Reads the games of an SGF file, and plays each one's main line."""

import contextlib
import dataclasses
import re
from collections.abc import Iterator

from sgfmill import sgf, sgf_grammar

from sparring.core.position import Game, Position
from sparring.formats.game_files import Replayed, Steps
from sparring.games.board import EMPTY, MAX_SIDE
from sparring.games.go.handicap import handicap_cells, most_handicap
from sparring.games.go.rules import Go
from sparring.util.errors import FileError, SettingError, SparringError
from sparring.util.language import mark, tr
from sparring.util.text_file import TextFile
from sparring.util.text_input import latin

_VALUE = r"\[(?:[^\\\]]|\\.)*+\]"
_BRACKETS = re.compile(rf"{_VALUE}|[()]", re.DOTALL)
_NODE = re.compile(r"\(\s*;")
_ROOT = re.compile(rf"\(\s*;(?:\s*[A-Za-z]+(?:\s*{_VALUE})+)*?\s*(?i:GM|FF|SZ)\s*\[", re.DOTALL)
_TO_TIDY = re.compile(rf"{_VALUE}|(\b[a-z]+(?=\s*\[)|\s+)", re.DOTALL)
_CHARSET = re.compile(r"(?<![A-Z])CA\s*\[\s*(?!utf)([\w-]+)\s*\]", re.IGNORECASE)
_ANOTHER_GAME = mark("another game")
_OTHER_GAMES = {
    "2": mark("Othello"),
    "3": mark("chess"),
    "4": mark("gomoku"),
    "6": mark("backgammon"),
    "11": mark("Hex"),
}
# The Fox server writes hundredths, and under Chinese rules of stones, which count double.
_FOX_KOMI = {275.0: 5.5, 325.0: 6.5, 375.0: 7.5, 550.0: 5.5, 650.0: 6.5, 700.0: 7.0, 750.0: 7.5}
_NO_TAGS = "AB", "AW", "AE", "B", "W"


def read_games(file: TextFile, game: Game | None) -> Iterator[Replayed]:
    """Each has its tree as `written`, unless that cannot be read."""
    if charset := _CHARSET.search(file.head()):
        with contextlib.suppress(SettingError):
            file = file.declared_as(charset[1])
    text, line, counted = file.text(), 1, 0
    for start, end in _spans(text):
        line, counted = line + text.count("\n", counted, start), start
        whole = _TO_TIDY.sub(_tidied, text[start:end]).encode(errors="replace")
        try:
            tree = sgf_grammar.parse_sgf_game(whole)
        except ValueError:
            rest = whole[sgf_grammar.tokenise(whole)[1] :].lstrip()
            place = line + (whole.removesuffix(rest) if rest else whole.rstrip()).count(b"\n")
            yield Replayed(
                line,
                tr("The SGF is damaged or cut short by line {place}. Mend its brackets, or remove it.", place=place),
            )
        else:
            yield _replayed(line, tree, game)


def _tidied(found: re.Match[str]) -> str:
    """sgfmill would drop a property's name if it had no capital, and stop at a space that is not ASCII."""
    return found[0] if found[1] is None else re.sub(r"[^\S\n]", " ", found[1].upper())


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each game starts and ends. One that lacks a closing bracket ends where the next has its root."""
    end = 0
    while opening := _NODE.search(text, end):
        depth, end = 0, len(text)
        for token in _BRACKETS.finditer(text, opening.start()):
            depth += (token[0] == "(") - (token[0] == ")")
            if not depth or (depth > 1 and token[0] == "(" and _ROOT.match(text, token.start())):
                end = token.start() if depth else token.end()
                break
        yield opening.start(), end


def _replayed(line: int, tree: sgf_grammar.Coarse_game_tree, game: Game | None) -> Replayed:
    root = tree.sequence[0]
    tags = {
        key: sgf_grammar.simpletext_value(values[0]).decode().strip()
        for key, values in root.items()
        if key not in _NO_TAGS
    }
    seats = [tags.get("PB", ""), tags.get("PW", "")]
    found = Replayed(line, None, seats if any(seats) else None, result=tags.get("RE") or None, tags=tags, written=tree)
    try:
        rules = _rules_of(tags, game)
    except SparringError as error:
        return dataclasses.replace(found, error=str(error))
    plain = sgf_grammar.Coarse_game_tree()
    plain.sequence = [{"SZ": [b"%d" % rules.size]}, *map(_with_plain_points, sgf_grammar.main_sequence_iter(tree))]
    nodes = list(sgf.Sgf_game.from_coarse_game_tree(plain, "UTF-8").main_sequence_iter())[1:]
    position, steps, problem = (game or Game(rules)).start(), Steps(), None
    try:
        for node in nodes:
            position = _set_up(position, node, first=not (steps or game))
            position = _played(position, node, steps)
    except SparringError as error:
        problem = f"Move {len(steps) + 1}: {error}"
    return dataclasses.replace(found, error=problem, final=position, plies=len(steps), steps=lambda: steps)


def _with_plain_points(node: dict[str, list[bytes]]) -> dict[str, list[bytes]]:
    """Capitals name points only on boards that are larger than any here."""
    return node | {key: [latin(one.decode()).strip().encode() for one in node[key]] for key in _NO_TAGS if key in node}


def _rules_of(tags: dict[str, str], game: Game | None) -> Go:
    if (kind := tags.get("GM") or "1") != "1":
        raise FileError(
            tr(
                "This is {other} (GM[{kind}]), not Go. Remove it.",
                other=tr(_OTHER_GAMES.get(kind, _ANOTHER_GAME)),
                kind=kind,
            )
        )
    sides = set((tags.get("SZ") or "19").replace(" ", "").split(":"))
    if len(sides) > 1 or (size := sides.pop()) not in map(str, range(2, MAX_SIDE + 1)):
        raise FileError(
            tr(
                "The board's size is {size}, and Sparring has square ones from 2 to {max_side}. Remove the game.",
                size=tags["SZ"],
                max_side=MAX_SIDE,
            )
        )
    if game is None:
        try:
            komi = float(latin(tags.get("KM") or "0").replace(",", "."))
            return Go(int(size), komi=komi if tags.get("AP", "").startswith("Sparring") else _FOX_KOMI.get(komi, komi))
        except (ValueError, SettingError):
            raise FileError(
                tr("The komi {komi!r} is no number of points. Write it like KM[6.5].", komi=tags["KM"])
            ) from None
    if not isinstance(game.rules, Go) or (game.rules.size, game.seats) != (int(size), 2):
        raise FileError(
            tr(
                "This is Go for two on {size}x{size}, not {game}. Name go:size={size}, or no game.",
                size=size,
                game=game,
            )
        )
    return game.rules


def _set_up(position: Position, node: sgf.Node, *, first: bool) -> Position:
    """After the node's set-up stones. If they are the `first`, and are a fixed handicap, the game has that setting."""
    rules = position.game.rules
    assert isinstance(rules, Go)
    seat = rules.next_seat(position._state)
    if node.has_property("PL"):
        seat = int(node.get_raw("PL").strip().upper() in (b"W", b"2"))
        position = Position(position.game, rules.resumed(position._state, seat), None)
    if not node.has_setup_stones():
        return position
    try:
        black, white, cleared = node.get_setup_stones()
    except ValueError:
        raise FileError(tr("A set-up stone is off the board. Mend the AB, AW or AE before this move.")) from None
    stones = rules.cells(position._state)
    for stone, points in ((EMPTY, cleared), (1, black), (2, white)):
        for row, col in points:
            stones[(rules.size - 1 - row) * rules.size + col] = stone
    held = [cell for cell, stone in enumerate(stones) if stone]
    if (
        first
        and 2 not in stones
        and 1 < len(held) <= most_handicap(rules.size)
        and held == sorted(handicap_cells(rules.size, len(held)))
        and (seat or not node.has_property("PL"))
    ):
        return Game(dataclasses.replace(rules, handicap=len(held))).start()
    return Position(position.game, rules.set_up(stones, seat, {}), None)


def _played(position: Position, node: sgf.Node, steps: Steps) -> Position:
    rules, (colour, written) = position.game.rules, node.get_raw_move()
    assert isinstance(rules, Go)
    if colour is None:
        return position
    point = written.decode()
    if point not in ("", "tt") and not re.fullmatch(f"[a-{chr(ord('a') + rules.size - 1)}]{{2}}", point):
        raise FileError(
            tr(
                "{colour}[{point}] is no point of a {size}x{size} board. Mend it.",
                colour=colour.upper(),
                point=point[:20],
                size=rules.size,
            )
        )
    cell = rules.area if point in ("", "tt") else (ord(point[1]) - ord("a")) * rules.size + ord(point[0]) - ord("a")
    before = Position(position.game, rules.resumed(position._state, "bw".index(colour)), None)
    text = rules.write_move(before._state, cell)
    try:
        move = before.move(text)
    except SparringError:
        raise FileError(
            tr(
                "{text} is illegal: {reason}. Mend {colour}[{point}].",
                text=text,
                reason=rules.why_illegal(before._state, text),
                colour=colour.upper(),
                point=point,
            )
        ) from None
    steps.append((Position(before.game, before._state, None), move))
    return before.play(move)
