"""What keeps Sparring right on Windows, and can be told on any system. `tests/windows` has the rest."""

import ast
from pathlib import Path

import pytest
from support import ROOT

from sparring.util import shell

# Each call that takes the locale's encoding unless it is given one, with that argument's place.
ENCODING_AT = {"read_text": 0, "write_text": 1, "open": 3, "fdopen": 3, "TextIOWrapper": 1}


def takes_the_locales_encoding(call):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    keywords = {keyword.arg for keyword in call.keywords}
    texts = [one.value for one in call.args if isinstance(one, ast.Constant) and isinstance(one.value, str)]
    if "encoding" in keywords or (name in ("open", "fdopen") and any("b" in text for text in texts)):
        return False
    if name == "open" and isinstance(call.func, ast.Attribute):  # Other things than paths are opened too.
        return any(text in ("r", "w", "a", "x", "r+") for text in texts)
    return (
        "text" in keywords if name in ("run", "Popen", "check_output") else len(call.args) <= ENCODING_AT.get(name, -1)
    )


def test_no_text_is_read_or_written_in_the_locales_encoding():
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in (ROOT / "src").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and takes_the_locales_encoding(node)
    ]
    assert found == []


@pytest.mark.parametrize(
    ("windows", "command", "words"),
    [
        (True, r"C:\engines\scan.exe hub", [r"C:\engines\scan.exe", "hub"]),
        (True, r'"C:\my engines\go.exe" --book="a b" #1', [r"C:\my engines\go.exe", "--book=a b", "#1"]),
        (True, r"'C:\my engines\go.exe' gtp", [r"C:\my engines\go.exe", "gtp"]),
        (False, r"./my\ engine 'a b' #1", ["./my engine", "a b", "#1"]),
    ],
)
def test_an_outside_programs_command_is_split(monkeypatch, windows, command, words):
    monkeypatch.setattr(shell, "_WINDOWS", windows)
    assert shell.split(command) == words


@pytest.mark.parametrize(("windows", "command"), [(True, r'runs\a "a b"'), (False, r"'runs\a' 'a b'")])
def test_a_suggested_command_has_its_shells_quotes(monkeypatch, windows, command):
    monkeypatch.setattr(shell, "_WINDOWS", windows)
    assert shell.join([r"runs\a", "a b"]) == command


@pytest.mark.parametrize(("windows", "files"), [(True, ["a.pdn", "b.pdn"]), (False, ["*.pdn"])])
def test_wildcards_are_expanded_where_the_shell_does_not(monkeypatch, windows, files):
    monkeypatch.setattr(shell, "_WINDOWS", windows)
    for name in ("b.pdn", "a.pdn", "c.sgf"):
        Path(name).touch()
    assert shell.expanded(["*.pdn", "[ab].pdn", "1=*"]) == [*files, "[ab].pdn", "1=*"]
