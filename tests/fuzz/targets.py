"""Each parser as a function of bytes, for tools/fuzz.py. It may raise a `SparringError`; anything else is a finding.

The functions write their files in the working folder. Those that run compiled code keep to a few settings, since each
new one costs seconds of compiling.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from fuzz import game_files, protocols, typed, weights


class Target(NamedTuple):
    """`watched` names the modules whose branches guide the fuzzer. No kernel that it runs may call into them."""

    run: Callable[[bytes], None]
    seeds: Callable[[], Iterable[bytes]]
    watched: str


_TEXT = "core.position util.text_input util.text_file util.errors"
_NAMES = "util.settings util.units util.errors catalog.games"
_DRAUGHTS_TEXT = "games.draughts.fen games.draughts.notation games.draughts.refusals"
_GAME_FILES = "games.othello.pgn games.go.sgf games.draughts.pdn.reading games.draughts.pdn.format"
_STORAGE = (
    "learn.quantisation learn.neural.storage learn.ntuple.storage learn.patterns.storage "
    "games.tiles.training.storage games.tiles.training.compaction games.tiles.training.settings"
)

TARGETS = {
    "names": Target(
        typed.names, typed.name_seeds, f"{_NAMES} games catalog.agents catalog.levels arena.outside search.limits"
    ),
    "positions": Target(typed.positions, typed.position_seeds, f"{_TEXT} games"),
    "moves": Target(typed.moves, typed.move_seeds, f"{_TEXT} core.geometry games"),
    "pdn": Target(game_files.pdn, game_files.pdn_seeds, f"{_TEXT} {_DRAUGHTS_TEXT} games.draughts.pdn"),
    "records": Target(
        game_files.record_files, game_files.game_file_seeds, f"{_TEXT} formats study.replay games.tiles.course"
    ),
    "weights": Target(
        weights.weights,
        weights.weight_seeds,
        "games.tiles.tdl games.tiles.training.exchange games.tiles.training.tuples",
    ),
    "agents": Target(
        weights.agent_files,
        weights.agent_file_seeds,
        f"{_NAMES} formats catalog.learners cli.info learn games.tiles.training games.draughts.training",
    ),
    "compact": Target(
        weights.compact_files, weights.compact_seeds, f"formats runs.compaction catalog.learners {_STORAGE}"
    ),
    "hub": Target(
        protocols.hub_lines,
        protocols.hub_seeds,
        f"{_DRAUGHTS_TEXT} util.settings games.draughts.hub.protocol games.draughts.hub.server",
    ),
    "shell": Target(protocols.shell_lines, protocols.shell_seeds, "games.tiles"),
    "sgf": Target(game_files.sgf, game_files.sgf_seeds, f"{_TEXT} games.go.sgf"),
    "studies": Target(
        game_files.studies, game_files.study_seeds, f"{_TEXT} {_DRAUGHTS_TEXT} formats study.puzzles games.go.sgf"
    ),
    "library": Target(
        game_files.library, game_files.library_seeds, f"{_TEXT} {_GAME_FILES} formats study.replay study.library"
    ),
    "pasted": Target(typed.pasted, typed.pasted_seeds, "club.class_list util.text_input devices.vision.finder"),
    "gtp": Target(protocols.gtp_lines, protocols.gtp_seeds, f"{_TEXT} core.geometry games.go.gtp"),
    "links": Target(
        protocols.links,
        protocols.link_seeds,
        f"{_DRAUGHTS_TEXT} games.draughts.dxp games.draughts.hub.protocol devices.pybricks",
    ),
}
