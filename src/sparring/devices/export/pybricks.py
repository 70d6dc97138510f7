"""Programs for SPIKE Prime, Robot Inventor and EV3 with the Pybricks firmware."""

from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.devices.export import template
from sparring.devices.export.beads import box_sets, tower_rules
from sparring.devices.export.positions import Entry, table_of
from sparring.devices.export.targets import Export
from sparring.games.sticks import Sticks
from sparring.util.language import tr

_STORED_BYTES, _CHECKSUM_BYTES = 512, 3
_ROOM = _STORED_BYTES - _CHECKSUM_BYTES
# All of a hub's programs share its stored bytes. The tower's come first and tic-tac-toe's last, and a table as small as
# hexapawn's has these between them.
_BETWEEN = range(208, 224)
_BYTES_A_LINE = 22


def export(game: Game, agent: Agent | None) -> Export:
    name, fill = ("tower.py", _tower) if isinstance(game.rules, Sticks) else ("board.py", _board)
    program = template.filled(name, template.heading(game, "pybricks"), fill(game, agent))
    advice = tr("Open it in Pybricks Code and run it once. It then stays on the hub, and the centre button starts it.")
    return Export({template.file_name(game, name): program.encode()}, advice)


def _tower(game: Game, agent: Agent | None) -> dict[str, object]:
    rules = tower_rules(game, tr("the hub"), _ROOM)
    constants: dict[str, object] = {"PILE": rules.pile, "TAKE": rules.max_moves, "LAST_LOSES": rules.misere}
    if agent is not None:
        piles = enumerate(zip(*box_sets(game, agent), strict=True), 1)
        constants["STARTING_BEADS"] = _lines("{}", [f"{left}: {boxes}," for left, boxes in piles])
    return constants


def _board(game: Game, agent: Agent | None) -> dict[str, object]:
    table = table_of(game, agent, tr("the hub"), 8 * _ROOM)
    packed = b"".join(map(_packed, table.entries))
    parts = (packed[at : at + _BYTES_A_LINE] for at in range(0, len(packed), _BYTES_A_LINE))
    stored = _CHECKSUM_BYTES + (sum(len(entry.steps) for entry in table.entries) + 7) // 8
    return {
        "STORED_AT": _BETWEEN.start if stored <= len(_BETWEEN) else _STORED_BYTES - stored,
        "START": table.start,
        "VIEWS": _lines("()", [f"{view}," for view in table.views]),
        "TABLE": _lines("()", ['b"' + "".join(f"\\x{byte:02x}" for byte in part) + '"' for part in parts]),
    }


def _packed(entry: Entry) -> bytes:
    steps = (byte for origin, target, beads in entry.steps for byte in (16 * origin + target, beads))
    return bytes([*divmod(entry.code, 256), 16 * entry.result + len(entry.steps), *steps])


def _lines(brackets: str, lines: list[str]) -> str:
    return "\n".join([brackets[0], *(f"    {line}" for line in lines), brackets[1]])
