import ast
import errno
import json
import os
import re
from pathlib import Path

import pytest
import typer
from babel.messages.extract import extract_from_file
from support import ROOT

from sparring.cli.help import CATALOGUE
from sparring.cli.main import app
from sparring.util import language

SOURCE = ROOT / "src" / "sparring"
MARKERS = "tr", "trn", "mark"


def in_python(path):
    """Before Python 3.12, Babel does not look inside an f-string."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if type(node) is ast.Call and getattr(node.func, "id", getattr(node.func, "attr", None)) in MARKERS:
            forms = tuple(one.value for one in node.args[:2] if isinstance(one, ast.Constant))
            yield from [forms] if len(forms) == 2 else forms


def in_javascript(path):
    found = extract_from_file("javascript", path, {"t": None, "tn": (1, 2)}, options={"parse_template_string": True})
    return (message for _, message, _, _ in found)


def blanks(text):
    return set(re.findall(r"\{(\w+)", text)), len(re.findall(r"%[.\d]*s", text))


@pytest.mark.parametrize(
    ("used", "pattern", "domains"),
    [(in_python, "*.py", "commands games server files"), (in_javascript, "*.js", "page")],
)
def test_every_message_has_a_translation_with_the_same_blanks(used, pattern, domains):
    russian = {key: text for domain in domains.split() for key, text in language.catalogue("ru", domain).items()}
    messages = {(one if isinstance(one, str) else one[0]): one for path in SOURCE.rglob(pattern) for one in used(path)}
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
    assert "Игра окончена" in cli(*game, "--language", "ru")[1]
    assert "Игра окончена" in cli(*game[:2], "--language=ru", *game[2:])[1]
    assert "requires an argument" in cli(*game, "--language")[2]
    assert "Game over" in cli(*game)[1]
    for variable in ("SPARRING_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("LANG", "ru_RU.UTF-8")
    assert "Игра окончена" in cli(*game)[1]
    status, _, error = cli("--language", "fr", *game)
    assert (status, "en, ru" in error) == (2, True)


def commands(command=None, words=()):
    command = command or typer.main.get_command(app)
    yield words, command
    for name, member in getattr(command, "commands", {}).items():
        yield from commands(member, (*words, name))


def test_every_help_text_has_a_translation_that_names_the_same_options():
    russian = language.catalogue("ru", CATALOGUE)
    parts = (part for _, one in commands() for part in (one, *one.get_params(typer.Context(one))))
    texts = {part.help for part in parts if part.help}
    assert (sorted(texts - russian.keys()), sorted(russian.keys() - texts)) == ([], [])
    for text in texts:
        assert set(re.findall(r"--[a-z-]+", russian[text])) == set(re.findall(r"--[a-z-]+", text)), text


def test_no_english_is_left_in_any_help(cli):
    english = r"Usage|Arguments|Options|Commands|required|\b(default|the|an?|of|and|or)\b"
    for words, _ in commands():
        status, out, _ = cli("--language=ru", *words, "--help")
        assert (status, out.startswith("Использование: sparring"), re.findall(english, out)) == (0, True, []), words


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("club", "Не указана команда. См. `sparring club --help`."),
        ("ply", "Команды 'ply' нет. Может быть, 'play', 'replay'?"),
        ("zzz", "Команды 'zzz' нет."),
        ("play", "Не указан аргумент 'GAME'."),
        ("export sticks", "Не указан параметр '--"),
        ("play go --sed 1", "Параметра --sed нет (похожие: --record, --seed)."),
        ("play go -z", "Параметра -z нет."),
        ("play go --seed", "Параметру '--seed' нужно значение."),
        ("play go --json=1", "Параметр '--json' пишется без значения."),
        ("play go --seed x", "Значение 'x' не подходит для --seed. Укажите целое число."),
        ("play go --pace x", "Значение 'x' не подходит для --pace."),
        ("games a b", "Лишние аргументы: a b."),
        ("replay absent.pdn", "Не удалось прочитать absent.pdn: нет такого файла или папки. Проверьте путь."),
        ("replay one.txt --game sticks --show 9", "В one.txt всего 1 партия."),
        ("train sticks --resume", "Продолжать нечего."),
        ("match go gtp:absent first", "Файл absent не найден."),
        ("pupils add class.xlsx", "class.xlsx — не простой текст."),
        ("info cut.safetensors", "Файл cut.safetensors повреждён или не является файлом агента: он оборван"),
        ("train sticks --games 1 --out absent/a.safetensors", "Нельзя записать "),
    ],
)
def test_usage_errors_and_file_errors_are_in_russian(cli, words, said):
    Path("cut.safetensors").write_bytes(b"cut")
    Path("one.txt").write_text("1 2")
    Path("class.xlsx").write_bytes(b"PK\3\4\24\0\0\0\10\0xl/workbook.xml")
    status, _, error = cli("--language", "ru", *words.split())
    assert (status, error[: len(said) + len("Ошибка: ")]) == (2, f"Ошибка: {said}")


@pytest.mark.parametrize(("code", "said"), [(errno.ENOSPC, "на диске нет места"), (errno.EACCES, "отказано в доступе")])
def test_the_systems_reason_is_in_russian(cli, monkeypatch, code, said):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", refuse)
    words = "boxes", "sticks", "--labels", "labels.html"
    assert f"labels.html: {said}." in cli("--language", "ru", *words)[2]
    assert f"labels.html: {os.strerror(code).lower()}." in cli(*words)[2]


def test_no_file_error_has_words_outside_the_catalogues():
    def plain_words(node):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in MARKERS:
            return []
        own = re.findall(r"[a-z]+ [a-z]+", str(node.value)) if isinstance(node, ast.Constant) else []
        return own + [words for part in ast.iter_child_nodes(node) for words in plain_words(part)]

    files = (path for path in SOURCE.rglob("*.py") if "programs" not in path.parts)
    calls = [
        (path, node) for path in files for node in ast.walk(ast.parse(path.read_bytes())) if type(node) is ast.Call
    ]
    errors = [
        one
        for one in calls
        if re.search(r"\b(FileError|Outdated|Unwritable|damaged|cannot_write)$", ast.unparse(one[1].func))
    ]
    assert errors
    assert [f"{path.name}:{call.lineno}" for path, call in errors if plain_words(call)] == []


@pytest.mark.parametrize(("spoken", "said"), [("en", "Building the Russian tablebases"), ("ru", "база (Русские, ")])
def test_the_notice_of_new_tablebases_names_the_variant_as_the_app_does(spoken, said, caplog, monkeypatch, tmp_path):
    from sparring.games.draughts.tablebase import files
    from sparring.games.draughts.variants import Variant

    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(files, "data_folder", lambda: tmp_path)
    monkeypatch.setattr(files, "build", stop)
    with language.speaking(spoken), pytest.raises(KeyboardInterrupt):
        files._kept_or_new(Variant(), 2)
    assert said in caplog.text


@pytest.mark.parametrize(
    "command",
    [
        "train tic-tac-toe --games 2000 --seed 1 --out x --resume",
        "info x",
        "match tic-tac-toe x random --sprt 0,200 --clock 10s --seed 1",
        "tournament tic-tac-toe x random first --games 20 --seed 1",
    ],
)
def test_reports_of_training_and_matches_are_in_russian(cli, command):
    cli("train", "tic-tac-toe", "--games", "2000", "--exam-games", "0", "--out", "x")
    status, out, _ = cli("--language", "ru", *command.split())
    names = r"sparring train .*|\S+=\S+|tic-tac-toe|q-table|random|first|perfect|seed|LLR|SPRT"
    assert (status, re.findall(r"[A-Za-z]{2,}|\d,\d", re.sub(names, "", out))) == (0, [])


@pytest.mark.parametrize(
    "command",
    ["games", "replay one.txt --game sticks", "puzzles draughts --count 2 --keep", "match sticks first first"],
)
def test_listings_and_warnings_are_in_russian(cli, command):
    Path("one.txt").write_text("1 2")
    status, *said = cli("--language", "ru", *command.split())
    english = r"\b(?:the|an?|of|and|or|with|games?|puzzles?|rating|Moves|against)\b(?![\d-])"
    assert (status, re.findall(english, "".join(said).replace("four-in-a-row", ""))) == (0, [])


def test_a_matchs_warnings_are_english_for_programs(cli):
    _, out, said = cli("--language", "ru", "match", "sticks", "first", "first", "--json")
    assert ("games differ" in json.loads(out)["warnings"][0], "разных партий" in said) == (True, True)
