"""What is asked of the library."""

import re
from typing import Literal, NamedTuple

from sparring.core.position import Game, Position
from sparring.formats.game_files import share_in
from sparring.study.library.entry import names_of, searchable
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.text_input import latin, tidy

Origin = Literal["files", "played", "saved"]
_MOST_WORDS = 20


class Query(NamedTuple):
    """Of the games played and saved here, only a `person`'s own are seen, or with None everyone's."""

    game: Game
    player: str = ""
    event: str = ""
    year: str = ""
    result: str = ""
    position: Position | None = None
    origin: Origin | None = None
    person: str | None = None

    @property
    def by_tags(self) -> bool:
        return any((self.player, self.event, self.year, self.result))

    def as_sql(self) -> tuple[str, dict[str, object]]:
        """The condition on the tags, and its values. Every word must be part of the players' names, or of the event."""
        conditions, values = ["kind = :kind"], dict[str, object](kind=names_of(self.game)[0])
        for column, text in (("players", self.player), ("event", self.event)):
            for number, word in enumerate(searchable(text).split()[:_MOST_WORDS]):
                conditions.append(f"instr({column}, :{column}{number})")
                values[f"{column}{number}"] = word
        if self.year.strip():
            conditions.append("substr(date, 1, 4) BETWEEN :first AND :last")
            values["first"], values["last"] = _years(self.year)
        if self.result.strip():
            conditions.append("share = :share")
            values["share"] = typed_share(self.result)
        return " AND ".join(conditions), values


def _years(text: str) -> list[str]:
    if not (found := re.fullmatch(r"([0-9]{4})(?: ?(?:-|\.\.) ?([0-9]{4}))?", latin(tidy(text)))):
        raise SettingError(tr("{text!r} is no year. Give one such as 1947, or a span such as 1947-1955.", text=text))
    return sorted([found[1], found[2] or found[1]])


def typed_share(text: str) -> float:
    if (share := share_in(tidy(text))) is None or text.strip() == "0":
        raise SettingError(tr("{text!r} is no result. Give 1-0, 1/2-1/2 or 0-1.", text=text))
    return share
