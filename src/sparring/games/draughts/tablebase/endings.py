"""Draws positions from the tablebases by their material, for drills."""

import random
import re

import numpy as np

from sparring.core.position import Game, Position
from sparring.core.proof import Result
from sparring.games.draughts.moves import MAX_MOVES, Board, after, capturers, last_rank, moves_of, passed
from sparring.games.draughts.pdn.tags import position_of
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.tablebase.files import largest_kept, tablebase_for
from sparring.games.draughts.tablebase.index import DRAWN, MOST_PIECES, Material, is_win, look_up
from sparring.util.errors import SettingError
from sparring.util.language import tr, trn
from sparring.util.text_input import tidy

_USUAL = (
    *(
        "1M v 1M",
        "2M v 1M",
        "1K v 1M",
        "1K v 2M",
        "2K v 1K",
        "2M v 2M",
        "1K1M v 2M",
        "3K v 1K",
        "2K1M v 1K",
        "1K2M v 1K",
    ),
    *("1K v 3K", "1K v 2K1M", "3M v 2M", "4K v 1K", "3K v 2K", "3K v 1K1M"),
)
_SIDES = re.compile(r"\s*(?:against|versus|vs?\.?|против|[-:/x\u2013\u2014])\s*")
_PIECES = re.compile(r"(\d?) ?(?:(kings?|k|дам\w*|д)|(m[ae]n|m|шаш\w*|прост\w*|ш|п))?")
_COUNTS = {"one": "1", "a": "1", "two": "2", "three": "3", "four": "4", "and": ""}
_TRIES, _ENOUGH, _KEPT = 3000, 60, 6


class DraughtsEndings:
    def __init__(self, game: Game) -> None:
        self._game, self._variant = game, variant_of(game.rules)
        self._scratch = np.zeros(MAX_MOVES + 1, np.int64)

    def usual(self) -> dict[str, str]:
        materials = {text: _read(text) for text in _USUAL}
        return {
            text: tr("{one} against {other}", one=_in_words(*material[:2]), other=_in_words(*material[2:]))
            for text, material in materials.items()
            if sum(material) <= largest_kept(self._variant)
        }

    def positions(self, material: str, chance: random.Random) -> dict[Result, list[Position]]:
        """The longest wins, and the draws with the most ways to go wrong. No piece is under attack in any."""
        counts, variant = _read(material), self._variant
        if sum(counts) > largest_kept(variant):
            raise SettingError(
                tr(
                    "Five pieces need larger tablebases. Build them once: sparring endgames {game} --pieces 5",
                    game=self._game,
                )
            )
        wins, draws = dict[Board, int](), list[Board]()
        for _ in range(_TRIES):
            board = self._random_board(counts, chance)
            if len(wins) < _ENOUGH and not capturers(variant, board) and len(moves_of(variant, board)) > 1:
                entry = self._entry(board)
                if entry == DRAWN and len(draws) < _ENOUGH and not capturers(variant, passed(board)):
                    draws.append(board)
                elif entry != DRAWN and is_win(variant, entry) and not capturers(variant, passed(board)):
                    wins[board] = entry
        longest = sorted(wins, key=lambda board: -wins[board])
        best: dict[Result, list[Board]] = {"win": longest, "draw": sorted(draws, key=self._safe_share)}
        return {result: [position_of(self._game, board) for board in boards[:_KEPT]] for result, boards in best.items()}

    def _entry(self, board: Board) -> int:
        return look_up(self._variant, tablebase_for(self._variant, None), board, self._scratch)

    def _safe_share(self, board: Board) -> float:
        moves = moves_of(self._variant, board)
        return sum(self._entry(after(self._variant, board, move)) == DRAWN for move in moves) / len(moves)

    def _random_board(self, counts: Material, chance: random.Random) -> Board:
        colour, free, placed = self._variant.first, list(self._variant.squares.numbered), [0, 0, 0, 0]
        for kind, count in enumerate(counts):
            barred = 0 if kind % 2 else last_rank(self._variant, colour ^ kind // 2)
            for square in chance.sample([square for square in free if not barred >> square & 1], count):
                free.remove(square)
                placed[kind] |= 1 << square
        return Board(placed[0] | placed[1], placed[2] | placed[3], placed[1] | placed[3], colour)


def _read(text: str) -> Material:
    """Such as `2K1M v 1K`, or `three kings against one`."""
    plain = re.sub(r"[a-z]+", lambda word: _COUNTS.get(word[0], word[0]), re.sub("[,+]", " ", tidy(text).lower()))
    sides, counts, king = _SIDES.split(plain), [0, 0, 0, 0], True
    for side, written in enumerate(sides[:2]):
        for count, kings, men in _PIECES.findall(written):
            king = bool(kings) or (king and not men)
            counts[2 * side + king] += int(count) if count else bool(kings or men)
    if len(sides) != 2 or _PIECES.sub("", "".join(sides)).strip() or not (sum(counts[:2]) and sum(counts[2:])):
        raise SettingError(
            tr("{text!r} is no material. Write your kings and men, then the other side's: 2K1M v 1K", text=text)
        )
    if sum(counts) > MOST_PIECES:
        raise SettingError(tr("The tablebases have at most {most} pieces. Give fewer.", most=MOST_PIECES))
    return counts[0], counts[1], counts[2], counts[3]


def _in_words(men: int, kings: int) -> str:
    parts = trn("{count} king", "{count} kings", kings), trn("{count} man", "{count} men", men)
    return tr(" and ").join(part for part, count in zip(parts, (kings, men), strict=True) if count)
