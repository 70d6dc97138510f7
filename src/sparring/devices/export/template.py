"""Fills in a program from `programs/`: its constants, and its comments in the user's language.

Each template is a whole program that runs as it is. Its comments are translated in `locales/*/programs/`, and so are
the strings that stand there with their quotes.
"""

import re
import textwrap
import zlib
from collections.abc import Mapping
from pathlib import Path

from sparring.core.position import Game
from sparring.util import language

TEMPLATES = Path(__file__).with_name("programs")
_WIDTH = 100
# A paragraph of comment lines, or a comment two spaces after code.
_COMMENT = r"^(?P<indent> *){0} \S.*(?:\n(?P=indent){0} \S.*)*|(?<=\S)  {0} \S.*"
_STRING = r'"[^"\n]*"'


def heading(game: Game | str, target: str) -> str:
    """The first comment of every exported file. It tells `kind_of` that the file is ours."""
    return f"sparring export {re.sub(r'[^A-Za-z0-9:=,.-]|--', '_', str(game))} for {target}"


def file_name(game: Game, name: str) -> str:
    """The game's, with the template's suffix. Pybricks Code wants an identifier, and an NXT at most 15 letters."""
    stem = game.name.replace("-", "_")
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,14}", stem)
    return (stem if plain else f"game_{zlib.crc32(stem.encode()):08x}") + Path(name).suffix


def comments(name: str) -> list[str]:
    """The text of each comment in a template."""
    return [_text(found) for found in _comment_pattern(name).finditer(_read(name))]


def filled(name: str, first_line: str, constants: Mapping[str, object]) -> str:
    """A constant is `NAME = value` in Python, and `#define NAME value` or `TYPE NAME[] = value;` in NXC."""
    catalogue, sign = language.catalogue(language.current(), f"programs/{name}"), _sign(name)

    def translated(found: re.Match[str]) -> str:
        if not (text := catalogue.get(_text(found))):
            return found[0]
        if found["indent"] is None:
            return f"  {sign} {text}"
        lead = f"{found['indent']}{sign} "
        return textwrap.fill(str(text), _WIDTH, initial_indent=lead, subsequent_indent=lead)

    program = _comment_pattern(name).sub(translated, _read(name))
    program = re.sub(_STRING, lambda found: str(catalogue.get(found[0], found[0])), program)
    for constant, value in constants.items():
        line = rf"^({constant} = |#define {constant} |[a-z ]+ {constant}\[\] = ).+?(;?(?:  {sign} .*)?)$"
        found = re.search(line, program, re.MULTILINE)
        assert found, constant
        program = f"{program[: found.end(1)]}{value}{program[found.start(2) :]}"
    return f"{sign} {first_line}\n{program}"


def _read(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _sign(name: str) -> str:
    return "//" if name.endswith(".nxc") else "#"


def _comment_pattern(name: str) -> re.Pattern[str]:
    return re.compile(_COMMENT.format(_sign(name)), re.MULTILINE)


def _text(found: re.Match[str]) -> str:
    return " ".join(line.strip().partition(" ")[2] for line in found[0].splitlines())
