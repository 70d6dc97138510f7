"""A Choregraphe project with which NAO plays draughts by itself. The robot's code is in `programs/nao/`."""

import ast
import base64
import pprint
import string
import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from sparring.catalog.learners import open_for
from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.devices.export.targets import Export
from sparring.devices.export.template import TEMPLATES, heading
from sparring.devices.nao import abilities, head, saved_state
from sparring.devices.nao.player import check_game
from sparring.games.draughts.engine import DraughtsEngine
from sparring.games.draughts.evaluation import SCALE, STAGES, Evaluation, Shape
from sparring.games.draughts.naming import naming_of
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.search.board import WindowEvaluator
from sparring.games.registry import profile_of
from sparring.learn.trained import TrainedAgent
from sparring.util import language
from sparring.util.errors import SettingError
from sparring.util.language import tr, trn
from sparring.util.units import write_size

MOST_POSITIONS = 20_000
MOST_BYTES = 8 << 20  # Of weights. The time to value a position grows with them.
PACKAGE = "sparring_nao"
_SOURCE = TEMPLATES / "nao"
_BOX = "box.py"
_LAWS = (
    *("backward", "counts_endings", "counts_thirteen", "crowns_at_once", "first", "flying", "giveaway", "huffing"),
    *("king_plies", "takes_most"),
)
_PLURAL = 5  # The robot's counts all take the form that this one does.


def export(game: Game, agent: Agent | None) -> Export:
    check_game(game)
    evaluation, title = _evaluation_of(game, agent), heading(game, "nao")
    code = {path.name: path.read_text("utf-8") for path in sorted(_SOURCE.glob("*.py"))}
    box = code.pop(_BOX)
    made = {
        "__init__.py": '"""Plays draughts on NAO, with no computer."""\n',
        "settings.py": _module("The game's rules, and the evaluation's shape.", _settings(game, evaluation.shape)),
        "phrases.py": _module("What NAO says, by the English text.", {"PHRASES": _phrases(code)}),
    }
    titles = dict.fromkeys(code, heading(game.name, "nao"))  # The code is the same for all variants.
    files = {
        f"{PACKAGE}/{name}": f"# -*- coding: utf-8 -*-\n# {titles.get(name, title)}\n{text}"
        for name, text in (code | made).items()
    }
    files[f"{PACKAGE}/weights.txt"] = f"# {title}\n{_packed(evaluation)}"
    blanks = {
        "heading": title,
        "variant": variant_of(game.rules).name,
        "box": box,
        "language": language.current(),
        "positions": MOST_POSITIONS,
        "resources": "\n".join(f'        <File name="{name.split("/")[-1]}" src="{name}" />' for name in sorted(files)),
    }
    for name in ("sparring.pml", "manifest.xml", "behavior.xar"):
        files[name] = string.Template((_SOURCE / name).read_text("utf-8")).substitute(blanks)
    advice = tr("Open sparring.pml in Choregraphe, connect to NAO, and press Play.")
    return Export({name: files[name].encode() for name in sorted(files)}, advice)


def _evaluation_of(game: Game, agent: Agent | None) -> Evaluation:
    engine: object = agent._player if isinstance(agent, TrainedAgent) else agent
    if agent is None:
        shipped = profile_of(game).shipped_file
        assert shipped
        file, kind = open_for(game, shipped)
        engine = kind.load(file, game, {})
    if not isinstance(engine, DraughtsEngine):
        raise SettingError(
            tr(
                "NAO carries only an evaluation from the learner patterns, and this agent has none. Leave the agent "
                "out, and for an easier game lower the box's Positions a move. Or train one: sparring train {game} "
                "--learner patterns",
                game=game,
            )
        )
    evaluator, tables = engine._setup.evaluator, engine._setup.weights
    assert isinstance(evaluator, WindowEvaluator)
    if not engine._game.rules.fits(game.rules):
        raise SettingError(
            tr(
                "This agent plays {own}, not {game}. Export that game, or leave the agent out.",
                own=engine._game,
                game=game,
            )
        )
    if tables.rows.nbytes > MOST_BYTES:
        raise SettingError(
            tr(
                "The agent's weights take {size}, and the limit for NAO is {limit}. Train one with --set "
                "width={width} or less.",
                size=write_size(tables.rows.nbytes),
                limit=write_size(MOST_BYTES),
                width=1 << (MOST_BYTES // evaluator.shape.rows).bit_length() - 1,
            )
        )
    return Evaluation(evaluator.shape, tables)


def _packed(evaluation: Evaluation) -> str:
    content = np.asarray(evaluation.tables.output, "<f4").tobytes() + evaluation.tables.rows.tobytes()
    return base64.encodebytes(zlib.compress(content)).decode()


def _settings(game: Game, shape: Shape) -> dict[str, object]:
    laws = variant_of(game.rules)
    return {name.upper(): getattr(laws, name) for name in _LAWS} | {
        "NAMES": dict(naming_of(laws).names),
        "CAPTURE_SIGN": naming_of(laws).capture,
        "MOST_POSITIONS": MOST_POSITIONS,
        "WINDOWS": shape.windows,
        "WIDTH": shape.width,
        "ROWS": shape.rows,
        "FIRST_KING": shape.first_king,
        "FIRST_PATTERN": shape.first_pattern,
        "SIDE_KINDS": shape.side_kinds,
        "KINGS_TOLD": shape.side_kinds // (shape.squares.men + 1),
        "STAGES": STAGES,
        "SCALE": SCALE,
        "VOICES": saved_state.LANGUAGES,
        "FIELD": head.FIELD.tolist(),
        "AWARENESS": [tuple(ability) for ability in (abilities.AWARENESS, abilities.OLD_AWARENESS)],
        "ABILITIES": [tuple(ability) for ability in abilities.OTHERS],
    }


def _phrases(code: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """In each language, every message that the robot's code gives to its `tr` or `trn`."""
    found = {language.ENGLISH: dict[str, str]()}
    messages = [message for text in code.values() for message in _messages_in(text)]
    for name in language.LANGUAGES[1:]:
        with language.speaking(name):
            found[name] = {
                one: trn(one, many[0], _PLURAL).replace(str(_PLURAL), "{count}") if many else tr(one)
                for one, *many in messages
            }
    return found


def _messages_in(code: str) -> Iterator[list[str]]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ("tr", "trn"):
            yield [ast.literal_eval(text) for text in node.args[:2]]


def _module(purpose: str, constants: Mapping[str, object]) -> str:
    lines = [f"{name} = {pprint.pformat(value, width=200, compact=True)}\n" for name, value in constants.items()]
    return f'"""{purpose}"""\n\n{"".join(lines)}'
