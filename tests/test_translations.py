import re

import pytest
from babel.messages.extract import extract_from_file
from support import ROOT

from sparring.util import language

SOURCE = ROOT / "src" / "sparring"
KEYWORDS = {"python": {"tr": None, "trn": (1, 2), "mark": None}, "javascript": {"t": None, "tn": (1, 2)}}


def used(kind, pattern):
    options = {"parse_template_string": True}
    found = (extract_from_file(kind, path, KEYWORDS[kind], options=options) for path in sorted(SOURCE.rglob(pattern)))
    return dict.fromkeys(message for file in found for _, message, _, _ in file)


def blanks(text):
    return set(re.findall(r"\{(\w+)", text)), len(re.findall(r"%[.\d]*s", text))


@pytest.mark.parametrize(
    ("kind", "pattern", "domains"), [("python", "*.py", "games server"), ("javascript", "*.js", "page")]
)
def test_every_message_has_a_translation_with_the_same_blanks(kind, pattern, domains):
    russian = {key: text for domain in domains.split() for key, text in language.catalogue("ru", domain).items()}
    messages = {(one if isinstance(one, str) else one[0]): one for one in used(kind, pattern)}
    assert sorted(messages.keys() - russian.keys()) == []
    assert sorted(russian.keys() - messages.keys()) == []
    for key, message in messages.items():
        if isinstance(message, str):
            assert blanks(russian[key]) == blanks(message), key
        else:
            assert [blanks(form) for form in russian[key]] == [blanks(message[1])] * 3, key


def test_the_command_line_takes_its_language_from_an_option_or_the_system(cli, monkeypatch):
    game = "play", "sticks:pile=1", "first", "first"
    assert "Игра окончена" in cli("--language", "ru", *game)[1]
    assert "Game over" in cli(*game)[1]
    for variable in ("SPARRING_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("LANG", "ru_RU.UTF-8")
    assert "Игра окончена" in cli(*game)[1]
    status, _, error = cli("--language", "fr", *game)
    assert (status, "en, ru" in error) == (2, True)
