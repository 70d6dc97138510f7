"""Works out the rules of games whose tags name none, from the whole file.

Games that are written alike are judged together. Their notation suggests a variant, and a rival takes its place only
if the moves are plainly legal under that and not under the first.
"""

import contextlib
import dataclasses
import enum
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sparring.core.position import Game
from sparring.formats.game_files import value_of
from sparring.games.draughts.fen import other_board
from sparring.games.draughts.pdn import tags as tagging
from sparring.games.draughts.pdn.games import PdnGame
from sparring.games.draughts.pdn.playing import played, refused
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.squares import SMALL
from sparring.games.draughts.variants import Variant
from sparring.util.errors import PositionError, SparringError
from sparring.util.language import advice, mark, tr
from sparring.util.text_input import latin

_SAMPLE = 30  # Games with moves.
_DECISIVE_PLIES = 8


class _CzechLaws(Variant):
    """Men capture only forwards, and kings fly. That a king must capture before a man matters little here."""

    backward = crowns_at_once = False


class _Czech(Draughts):
    @property
    def laws(self) -> Variant:
        return _CzechLaws()


def _mirrored(text: str) -> str:
    """Italian squares count from the other side of each row."""
    return re.sub(r"\d+", lambda found: str((int(found[0]) - 1 ^ 3) + 1), text)


def _transposed(text: str) -> str:
    """Jamaican letters name the ranks."""
    files = SMALL.files
    return re.sub("([a-h])([1-8])", lambda at: f"{files[int(at[2]) - 1]}{files.index(at[1]) + 1}", latin(text))


class _Rules(NamedTuple):
    """Rules that Sparring lacks are told by a `game` near enough to them, in which White starts."""

    name: str
    game: Game
    supported: bool = True
    our_squares: Callable[[str], str] = str


_RUSSIAN = _Rules(mark("Russian draughts"), tagging.game_of("russian"))
_ENGLISH = _Rules(mark("English draughts"), tagging.game_of("english"))
_BRAZILIAN = _Rules(mark("Brazilian draughts"), tagging.game_of("brazilian"))
_POOL = _Rules(mark("pool checkers"), tagging.game_of("pool"))
_INTERNATIONAL = _Rules(mark("international draughts"), tagging.game_of("international"))
_CZECH = _Rules(tagging.CZECH, Game(_Czech()), False)
_ITALIAN = _Rules(tagging.ITALIAN, _ENGLISH.game, False, _mirrored)
_JAMAICAN = _Rules(tagging.JAMAICAN, _POOL.game, False, _transposed)
_NAMED = _ENGLISH, _RUSSIAN, _BRAZILIAN, _POOL, _INTERNATIONAL


class _Notation(enum.Enum):
    """How a game is written. Each value has the rules that this suggests, and then their rivals."""

    LETTERS = (_RUSSIAN, _BRAZILIAN, _ENGLISH, _CZECH, _JAMAICAN)
    COLONS = (_RUSSIAN, _BRAZILIAN, _ENGLISH)
    WHITE_OPENS = (_RUSSIAN, _BRAZILIAN, _ITALIAN, _CZECH)
    BLACK_OPENS = (_ENGLISH, _POOL)
    NOTHING = (_RUSSIAN,)
    SET_UP = (_ENGLISH, _RUSSIAN, _POOL, _ITALIAN)


def _notation_of(written: PdnGame) -> _Notation:
    first, fen = written.moves[0].text if written.moves else "", value_of(written.tags, "FEN")
    if not (first or fen):
        return _Notation.NOTHING
    if any(":" in move.text for move in written.moves):
        return _Notation.COLONS
    if not (number := re.match(r"\d+", first) if first else re.search(r"(?i)[wbk,] ?\d", fen)):
        return _Notation.LETTERS
    return _Notation.SET_UP if fen else _Notation.BLACK_OPENS if int(number[0]) <= 16 else _Notation.WHITE_OPENS


class _Verdict(NamedTuple):
    """A `rival` may be the right one instead."""

    rules: _Rules
    rival: _Rules | None = None


class Guesser:
    """`games` goes through the file afresh, which is done only if a game needs it."""

    def __init__(self, games: Callable[[], Iterator[PdnGame]]) -> None:
        self._games = games
        self._verdicts: dict[_Notation, _Verdict] = {}

    def played(self, written: PdnGame) -> PdnGame:
        rules, rival = self._verdict(written)
        if not rules.supported:
            return refused(written, str(tagging.unsupported(tr(rules.name))))
        found = played(written, _with_huffing(rules.game, written))
        if _is_on_10x10(found):  # One of a file that has games on both boards.
            return played(written, _with_huffing(_INTERNATIONAL.game, written))
        return dataclasses.replace(found, doubt=_doubt(rules, rival)) if rival and found.start else found

    def _verdict(self, written: PdnGame) -> _Verdict:
        if (notation := _notation_of(written)) not in self._verdicts:
            self._verdicts[notation] = self._judge(notation)
        return self._verdicts[notation]

    def _judge(self, notation: _Notation) -> _Verdict:
        if notation is _Notation.NOTHING:
            return self._by_other_games() or _Verdict(_RUSSIAN)
        sample = self._sample(notation)
        first, *rivals = notation.value
        tries = [played(game, _with_huffing(first.game, game)) for game in sample]
        if 2 * (large := sum(map(_is_on_10x10, tries))) > len(tries):
            return _Verdict(_INTERNATIONAL)
        if large and 3 * large >= len(tries) and not sample[0].moves:  # Numbers up to 32 fit either board.
            return _Verdict(_INTERNATIONAL, _ENGLISH)
        if notation is _Notation.SET_UP and _fit(sample, _RUSSIAN) == _fit(sample, _ENGLISH):
            return self._by_other_games() or _Verdict(_ENGLISH, _RUSSIAN)  # English players write most in numbers.
        failing = [game for game, tried in zip(sample, tries, strict=True) if tried.start and tried.error]
        reached = sum(tried.plies for tried in tries if tried.start and tried.error)
        rivals = [one for one in rivals if _fit(failing, one)[1] > reached]
        if not rivals:
            among_english = notation is _Notation.WHITE_OPENS and self._sample(_Notation.BLACK_OPENS)
            return _Verdict(first, _ENGLISH if among_english else None)
        fits = {rules: _fit(sample, rules) for rules in (first, *rivals)}
        best, second = sorted(fits, key=lambda rules: fits[rules][::-1], reverse=True)[:2]
        (whole, plies), (whole_before, plies_before) = fits[best], fits[first]
        if best is first:
            return _Verdict(first)
        # One game may owe its fit to a slip of the pen, unless its notation suggested little to begin with.
        gain = 1 if notation is _Notation.SET_UP and best.supported else 2
        if (whole >= whole_before + gain and 2 * whole > len(sample)) or plies >= 3 * plies_before + _DECISIVE_PLIES:
            return _Verdict(best, second if fits[second] == fits[best] else None)
        return _Verdict(first, best if whole > whole_before else None)

    def _sample(self, notation: _Notation) -> list[PdnGame]:
        """The first games that are written so, and of those first the ones with moves."""
        moving, still = list[PdnGame](), list[PdnGame]()
        for game in self._games():
            if not _names_rules(game) and _notation_of(game) is notation:
                (moving if game.moves else still).append(game)
                del still[_SAMPLE:]
            if len(moving) == _SAMPLE:
                break
        return moving or still

    def _by_other_games(self) -> _Verdict | None:
        """The rules of the file's other games with moves, if they agree."""
        others = (game for game in self._games() if _names_rules(game) or _notation_of(game) is not _Notation.SET_UP)
        found = set[_Verdict | None]()
        for game in itertools.islice((game for game in others if game.moves), _SAMPLE):
            with contextlib.suppress(PositionError):
                named = tagging.named_game(game.tags, None)
                known = (_Verdict(rules) for rules in _NAMED if rules.game == named)
                found.add(next(known, None) if named else self._verdict(game))
        return found.pop() if len(found) == 1 else None


def _is_on_10x10(tried: PdnGame) -> bool:
    return tried.error is not None and other_board(SMALL) in tried.error


def _names_rules(game: PdnGame) -> bool:
    try:
        return tagging.named_game(game.tags, None) is not None
    except PositionError:
        return True


def _with_huffing(game: Game, written: PdnGame) -> Game:
    return tagging.game_of(tagging.check_game(game).name, value_of(written.tags, "Huffing").lower() == "true")


def _fit(games: Sequence[PdnGame], rules: _Rules) -> tuple[int, int]:
    """How many of the games are legal throughout, and how many plies are in all. Nothing is compiled for this."""
    reached = [_reach(game, rules) for game in games]
    return sum(plies == len(game.moves) for game, plies in zip(games, reached, strict=True)), sum(reached)


def _reach(game: PdnGame, rules: _Rules) -> int:
    tags = {"FEN": rules.our_squares(value_of(game.tags, "FEN")), "GameType": "" if rules.supported else "0,W"}
    plies = 0
    with contextlib.suppress(SparringError):
        position = tagging.start_of(tags, rules.game)
        for move in game.moves:
            position = tagging.played_on(position).play(rules.our_squares(move.text))
            plies += 1
    return plies


def _doubt(rules: _Rules, rival: _Rules) -> str:
    names = {"rules": tr(rules.name), "rival": tr(rival.name)}
    doubt = tr("The file does not name its rules. It is read as {rules}, but may be {rival}.", **names)
    if not rival.supported:
        return " ".join([doubt, tr("Those rules are not supported.")])
    other = f"draughts:variant={tagging.check_game(rival.game).name}"
    typed = tr("To be sure, name the game, as in {game}.", game=other)
    return " ".join([doubt, advice(typed, page=tr("To be sure, choose them under Rules."))])
