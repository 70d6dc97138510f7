"""Makes a small agent file that plays as a large one does. It runs no code that the file names."""

import dataclasses
import pkgutil
from pathlib import Path

from sparring.formats import agent_file, outputs
from sparring.formats.agent_file import AgentFile
from sparring.games.registry import GAMES, profile_class
from sparring.learn.learner import LearnerKind
from sparring.learn.registry import LEARNERS
from sparring.util.settings import split_name
from sparring.util.text_input import read_bytes


def compact(file: AgentFile, target: Path) -> bool:
    """Write the smaller file, or a copy if there is none. Returns whether training has lost anything by it."""
    kind, header, arrays = _kind(file), file.header, file.arrays
    if kind and kind.compact and file.offsets is not None:  # Rounding twice would lose more than it saves.
        settings, arrays = kind.compact(file)
        header = dataclasses.replace(header, settings=settings)
    content = agent_file.compressed(header, arrays)
    smaller = len(content) < file.path.stat().st_size
    outputs.write(target, outputs.Kind.AGENT, content if smaller else read_bytes(file.path))
    return smaller and arrays is not file.arrays


def _kind(file: AgentFile) -> LearnerKind | None:
    """None for a user's learner, whose arrays are all kept."""
    game = split_name(file.header.game)[0]
    places = {**LEARNERS, **(profile_class(game).learners if game in GAMES else {})}
    return pkgutil.resolve_name(places[file.header.learner]) if file.header.learner in places else None
