"""Splits the text of a PDN file into games, as loosely as real files need. It knows no rules."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sparring.games.draughts.pdn.games import Note, PdnGame, PdnMove
from sparring.util.language import tr

PLACEHOLDER = "-"
_MOST_NESTED = 100
_LONGEST_JOINED = 1000  # Characters. Joining words, marks or a repeated tag without end would take quadratic time.
_FORCED = 7  # The glyph that old files write as a star after the move.
_MARGIN = 256  # A game that ends this near the end of what has been read may yet go on.

_LETTER = "[a-zA-Z\u0410-\u044f]"
_SIGN = "[-:xX\u0445\u0425\u00d7\u2010-\u2014\u2212]"
_DASH = " ?[-:\u2010-\u2014] ?"
_IDLE = "+#.,;!xX\u0445\u0425\u00d7"  # After a move these say nothing new. Russian books mark a win with an X.
_HALF = "(?:1/2|\u00bd|0[.,]5)"
_TAG_START = r'\[[ \t]*[^\W\d]\w*\s*["\u201c\u00ab]'
_IN_GAME = rf"(?!\n{_TAG_START})"
_ALGEBRAIC = rf"{_LETTER}\d?(?:(?:[ \t]*{_SIGN}\s*)?{_LETTER}\d\d?(?![\d.]\.))+"
_AFTER_A_WIN = r"\s?(?:[12]-0|0-[12])(?!\d)|\n1\."  # A result or the next game, so an X before it is no capture.
_NUMERIC = rf"\d\d?(?:(?:[ \t]*{_SIGN}(?!{_AFTER_A_WIN})\s?[ \t]*)\d\d?)+(?!\d)"
_KINDS = {
    "result": rf"(?:{_HALF}{_DASH}{_HALF}|[012]{_DASH}0|0{_DASH}[12]|1{_DASH}1)(?![\d/])|\*",
    "number": rf"\d+ ?\.[. \u2026]*|\d{{1,3}} ?\)|\d{{1,3}}(?=[ \t]+(?:{_ALGEBRAIC}|{_NUMERIC}))|\.\.+|\u2026",
    "move": rf"{_ALGEBRAIC}|{_NUMERIC}",
    "tag": rf"{_TAG_START}(?:[^\n]*?(?<!\\)[\"\u201d\u00bb]\s*\]|[^\n]*)|\[[^\W\d]\w*[ \t]+[^\]\n\"]*\]",
    # A comment may hold another, or a lone brace. One that is never closed ends with its game.
    "comment": rf"\{{(?:[^{{}}]*+(?:\{{[^{{}}]*+\}}(?:{_IN_GAME}[^{{}}])*+)*+|(?:{_IN_GAME}[^}}])*+)\}}",
    "unclosed": rf"\{{(?:{_IN_GAME}[\s\S])*+",
    "remark": r"[%;][^\n]*",
    "mark": r"[!?]+|\([!?]+\)",
    "glyph": r"\$\d{1,3}",
    "opens": r"\(",
    "closes": r"\)",
    "setup": r'/\s*FEN\s*"[^"]*"\s*/',
    "word": r"[^\s(){}\[]+|\S",
}
_TOKEN = re.compile(r"[\s,\ufeff\x1a]*+(?:" + "|".join(f"(?P<{kind}>{form})" for kind, form in _KINDS.items()) + ")")
_TAG = re.compile(r'\[\s*(\w+)\s*["\u201c\u00ab]?(.*?)["\u201d\u00bb]?\s*\]?\s*$', re.DOTALL)
_GOES_ON = re.compile(r"[ \t]+[\w({]|\s*\d+\.")
_FIRST = re.compile(r"0?1 ?[.)]? *")
_LINE = re.compile(r"[^\n]{1,2000}+(?![^\n])")
_DATE = r"\b\d\d?[./-]\d\d?[./-]\d{4}\b|\b\d{4}[./-]\d\d?[./-]\d\d?\b"
_DATES = re.compile(rf"(?:{_DATE})[, ]*(?:\d\d?:\d\d)?|\b[012]?\d:[0-5]\d\s*$")
_RULE, _TIME_OR_NUMBER = r"[^\w\s]{3}[\W_]*|_{3,}", r"\d\d?:\d[05]|[#\u2116] ?\d+"
_HEADING = re.compile(rf"[^\W\d_]{{3}}(?!\d)|{_DATE}|^(?:{_RULE}|{_TIME_OR_NUMBER})\s*$")
_GAME_NEXT = re.compile(rf"(?:\n[^\W\d_]{{3}}.*){{0,3}}\n[ \t]*(?:0?1\b(?![-/:])|{_TAG_START})")
_NO_RESULT, _SHARES = ("", "*", "?"), {"2-0": "1-0", "1-1": "1/2-1/2", "0-2": "0-1"}
_SIGNS = {"=": 10, "+=": 14, "=+": 15, "+/-": 16, "-/+": 17, "+-": 18, "-+": 19, "\u00b1": 16, "\u221e": 13}


def split_games(chunks: Iterator[str]) -> Iterator[PdnGame]:
    """Each game of a text that arrives in pieces. Only a game or two are held at a time."""
    text, line, more = next(chunks, ""), 1, True
    while more:
        wanted = 2 * len(text) + 1
        while len(text) < wanted and (more := (chunk := next(chunks, None)) is not None):
            text += chunk or ""
        used = 0
        for game, start, end in _games(text):
            if more and end > len(text) - _MARGIN:
                break
            game.line = line + text.count("\n", used, start)
            line, used = line + text.count("\n", used, end), end
            yield game
        text = text[used:]


def _heading_at(text: str, start: int, *, apart: bool) -> str | None:
    """The line that starts here, if it is a title or a heading. A date, a time or a score in one is no move or result.

    Unless it stands `apart` from the game above, it may be that game's last words, so the next must follow at once.
    """
    line = _LINE.match(text, start)
    if not (line and (apart or _GAME_NEXT.match(text, line.end())) and _HEADING.search(line[0])):
        return None
    kinds = [token.lastgroup for token in _TOKEN.finditer(_DATES.sub(" ", line[0]))]
    plays = {("number", "move"), ("move", "move")} & {*pairwise(kinds)} or (not apart and "move" in kinds[:1])
    return None if plays or {"tag", "comment", "unclosed", "setup"} & {*kinds} else line[0]


class _Draft:
    """A game being read. `lines` holds the variations that are open, the innermost last."""

    def __init__(self) -> None:
        self.game, self.start = PdnGame(), -1
        self.lines: list[list[PdnMove | Note]] = []
        self.ended = self.has_text = False
        self._words: str | None = None  # The last comment, if it was made of stray words.

    def note(self, note: Note) -> None:
        self._notes().append(note)

    def _notes(self) -> list[Any]:
        """Those of the last move, or else those that stand before the first."""
        line = self.lines[-1] if self.lines else self.game.moves
        last = line[-1] if line else None
        return last.notes if isinstance(last, PdnMove) else self.lines[-1] if self.lines else self.game.notes

    def fail(self, cause: str) -> None:
        if self.game.error is None:
            self.game.error, self.game.plies = cause, len(self.game.moves)

    def is_followed_by(self, kind: str, text: str, gap: str, *, headed: bool) -> bool:
        """Whether this token, with this space and perhaps a heading before it, begins the next game."""
        game = self.game
        if not (game.tags or self.has_text):
            return False
        if kind == "tag":
            apart = headed or gap.count("\n") > 1
            return self.has_text or self.ended or (apart and _tag_in(text)[0] in game.tags)
        first = kind == "number" and _FIRST.fullmatch(text)
        restarts = (first or (headed and kind == "move")) and not self.lines and len(game.moves) > (0 if headed else 2)
        return restarts or (self.ended and kind in ("number", "move"))

    def take(self, kind: str, text: str) -> None:
        game = self.game
        if kind == "tag":
            self._tag(*_tag_in(text))
        elif kind == "result":
            self._end(_plain_result(text))
        elif kind in ("comment", "remark", "unclosed"):
            self.note(" ".join((text[1:-1] if kind == "comment" else text[1:]).split()))
            if kind == "unclosed":
                self.fail(tr("A comment is never closed. Add its }."))
        elif kind == "glyph" or text in _SIGNS:
            self.note(_SIGNS.get(text) or int(text[1:]))
        elif kind in ("opens", "closes"):
            self._nest(kind == "opens")
        elif kind == "mark":
            self._mark(text.strip("()"))
        elif kind == "setup" or self.lines or self.ended or not (game.tags or self.has_text):
            self._stray(kind, text)
        elif text.strip(_IDLE):
            self.has_text = True
            game.moves.append(PdnMove(text))

    def _tag(self, name: str, value: str) -> None:
        if name.lower() == "result" and re.fullmatch(_KINDS["result"], value):
            name, value = "Result", _plain_result(value)
        before = self.game.tags.setdefault(name, value)
        if before != value and len(before) < _LONGEST_JOINED:
            self.game.tags[name] = f"{before}; {value}"
        elif before != value:
            self.note(value)

    def _end(self, result: str) -> None:
        """A result that ends a variation, or that contradicts the tag, is kept as a comment."""
        tag = self.game.tags.get("Result", "").strip()
        self.ended |= not self.lines
        contradicts = result != "*" and tag not in _NO_RESULT and _SHARES.get(tag, tag) != _SHARES.get(result, result)
        if self.lines or contradicts:
            self.note(result)
        elif result != "*" and tag in _NO_RESULT:
            self.game.tags["Result"] = result

    def _nest(self, opens: bool) -> None:
        if opens and len(self.lines) < _MOST_NESTED:
            self.note(line := list[PdnMove | Note]())
            self.lines.append(line)
        elif opens and not self.game.error:
            self.fail(tr("Variations are nested more than {most} deep. Close some.", most=_MOST_NESTED))
        elif self.lines and not opens:
            self.lines.pop()

    def _mark(self, mark: str) -> None:
        line = self.lines[-1] if self.lines else self.game.moves
        if line and isinstance(last := line[-1], PdnMove) and len(last.mark) < _LONGEST_JOINED:
            last.mark += mark

    def _stray(self, kind: str, text: str) -> None:
        """Words outside the main line are kept as a comment."""
        if kind == "setup" and not self.lines and not self.game.moves:
            self.game.tags["FEN"], self.has_text = text.split('"')[1], True
            return
        if kind == "setup" and not self.lines:
            self.fail(tr("A new position is set up in mid-game, which is not supported. Make it a game of its own."))
        notes = self._notes()
        if notes and notes[-1] is self._words and len(self._words or "") < _LONGEST_JOINED:
            text = f"{notes.pop()} {text}"
        self.note(text)
        self._words = text

    def finished(self) -> PdnGame:
        if self.lines:
            self.fail(tr("A variation is never closed. Add its )."))
        moves = self.game.moves
        if not self.ended and moves and moves[-1].text == self.game.tags.get("Result"):  # A score such as Delft's 4-6.
            for note in moves.pop().notes:
                self.note(note)
        return self.game


def _games(text: str) -> Iterator[tuple[PdnGame, int, int]]:
    """Each game, with where it starts and ends."""
    draft, at = _Draft(), 0
    headings, above = list[str](), 0  # Whose they are shows only at the next token. `above` is where they begin.
    while token := _TOKEN.match(text, at):
        kind, at = token.lastgroup or "", token.end()
        word = token[kind]
        if draft.has_text and not (draft.ended or headings or "\n" in token[0]):  # Nearly all of a file, so first.
            if kind == "move":
                (draft.lines[-1] if draft.lines else draft.game.moves).append(PdnMove(word))
                continue
            if kind == "number" and word[-1] != ")" and not _FIRST.fullmatch(word):
                continue
        gap = token[0].removesuffix(word)
        if ("\n" in gap or not token.start()) and not draft.lines and kind not in ("tag", "comment", "remark"):
            apart = draft.ended or not draft.has_text or gap.count("\n") > 1 or bool(headings)
            if heading := _heading_at(text, token.start(kind), apart=apart):
                above, at = above if headings else token.start(), token.start(kind) + len(heading)
                headings.append(heading.strip())
                continue
        if kind == "number" and draft.lines and word.endswith(")"):
            kind, word, at = "word", word[:-1].strip(), at - 1
        if (kind != "move" or draft.ended or headings) and draft.is_followed_by(kind, word, gap, headed=bool(headings)):
            yield draft.finished(), draft.start, above if headings else token.start()
            draft = _Draft()
        while headings:
            draft.note(headings.pop(0))
        if draft.start < 0:
            draft.start = token.start(kind)
        if kind == "move":
            (draft.lines[-1] if draft.lines else draft.game.moves).append(PdnMove(word))
            draft.has_text = True
        elif kind == "number":
            if not draft.has_text and word[0].isdecimal():
                draft.game.first_number = max(1, int(re.findall(r"\d{1,4}", word)[0]))
        elif (
            word == "*" and draft.has_text and token.start() == token.start(kind) and _GOES_ON.match(text, token.end())
        ):
            draft.note(_FORCED)
        else:
            draft.take(kind, word)
    for heading in headings:
        draft.note(heading)
    if draft.game.tags or draft.has_text:
        yield draft.finished(), draft.start, len(text)


def _plain_result(text: str) -> str:
    return re.sub(_DASH, "-", re.sub(_HALF, "1/2", text))


def _tag_in(text: str) -> tuple[str, str]:
    found = _TAG.match(text)
    assert found is not None
    return found[1], re.sub(r'\\(["\\])', r"\1", found[2]) if "\\" in text else found[2]
