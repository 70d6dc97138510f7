"""What a player reads in Russian."""

import io
import re

import pytest

import sparring
from sparring.jit.kernels import compiled
from sparring.table.status import describe
from sparring.util.language import speaking
from sparring.workers.executor import run_together


@pytest.fixture(autouse=True)
def russian(monkeypatch):
    monkeypatch.setenv("SPARRING_LANGUAGE", "ru")
    with speaking("ru"):
        yield


@pytest.mark.parametrize(
    ("game", "text", "move", "reason"),
    [
        ("sticks", "1:0", "2", "осталась только 1 палочка"),
        ("hexapawn", "a1-a2", "a2-a3", "у чёрных нет пешки на a2"),
        ("tic-tac-toe", "b2", "b2", "поле b2 занято"),
        ("connect-four", "111111", "1", "столбец 1 заполнен"),
        ("four-in-a-row:gravity=true", "start", "a3", "под полем a3 пусто"),
        ("othello", "start", "a1", "фишка на a1 ничего не переворачивает"),
        ("go", "a2 e5 b1", "a1", "это самоубийственный ход"),
        ("2048:rows=2,cols=2", "2,0/0,0", "up", "вверх ничего не сдвигается"),
        ("2584:rows=2,cols=2", "1,0/0,0", "left", "влево ничего не сдвигается"),
        ("draughts", "start", "b6-a5", "на поле b6 стоит чёрная шашка, а сейчас ход белых"),
        ("draughts", "W:Wd4,h2:Bc3", "h2-g3", "обязателен ход d4:b2 со взятием на c3, ведь простая бьёт и назад"),
    ],
)
def test_an_illegal_move_is_explained(game, text, move, reason):
    with pytest.raises(sparring.SparringError, match=f"^Ход {move} невозможен: {reason}\\."):
        sparring.game(game).parse(text).play(move)


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("draughts", "W:Wd4:Bc5", "Бить обязательно. Ход: белые."),
        ("draughts", "B:Wd4:B", "Игра окончена: победитель — белые. У чёрных не осталось шашек."),
        ("othello", "start", "Фишки: чёрные 2, белые 2. Ход: чёрные."),
        ("sticks", "11:0", "Осталось 11 палочек. Ход: первый игрок."),
        ("sticks", "3:1", "Осталось 3 палочки. Ход: второй игрок."),
        ("2048:rows=2,cols=2", "2,0/0,0 points=1200", "Очки: 1\u00a0200. Ход: игрок."),
    ],
)
def test_the_status_line(game, text, said):
    assert describe(sparring.game(game).parse(text)) == said


@pytest.mark.parametrize(
    ("fen", "said"),
    [
        ("W:Wa2:Bb8", "Туда нельзя поставить шашку: a2 — светлое поле."),
        ("W:Wb8:Bh8", "Белая простая на b8 (№ 1) стоит в дамочном ряду."),
        ("W:W46:B1", "Поля 46 нет. Это шашки на доске 10x10, а не 8x8."),
    ],
)
def test_a_bad_fen(fen, said):
    with pytest.raises(sparring.SparringError, match=re.escape(said)):
        sparring.game("draughts").parse(fen)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("draugts", "Неизвестная игра 'draugts'. Может быть, draughts?"),
        ("go:sise=9", "У go нет настройки 'sise'."),
        ("draughts:variant=thai", "У настройки variant нет значения 'thai'."),
        ("go:size=big", "Значение 'big' не подходит для size. Укажите целое число."),
        ("sticks:pile=0", "Укажите число от 1 до 1\u00a0000."),
    ],
)
def test_a_bad_setting(name, said):
    with pytest.raises(sparring.SparringError, match=re.escape(said)):
        sparring.game(name)


def test_position_text_and_seat_names_stay_english():
    game = sparring.game("draughts")
    assert (str(game.parse("B:Wd4:Bh8")), game.rules.seat_name(0)) == ("B:Wd4:Bh8", "White")


def test_pdn_errors_and_a_larger_board(tmp_path):
    path = tmp_path / "games.pdn"
    path.write_text('1. c3-d4 f6-f5 *\n\n[GameType "27"] 1. 44-38 *\n')
    illegal, larger = (game.error for game in sparring.read_pdn(path))
    assert illegal.startswith("1-й ход чёрных (полуход 2). Ход f6-f5 невозможен")
    assert larger.startswith("Такая доска не поддерживается")


def test_the_compiler_speaks_it_on_any_thread(caplog):
    scope = {}
    exec("def one():\n    return 1", scope)  # With no source file it is never cached.
    assert run_together([compiled(scope["one"], purpose="the test"), lambda: 2]) == [1, 2]
    assert [one for one in caplog.messages if one.startswith("Идёт компиляция. ")] == caplog.messages[-1:] != []


def test_a_terminal_game_has_no_english_left(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("назад\nчто\n1\nг\n5\nПодсказка\n2\n1\n"))
    status, out, _ = cli("play", "sticks:pile=3", "human", "human", "--hint", "random")
    assert status == 0
    for said in ("Отменять нечего.", "'что' — не ход", "Подсказка: ", "Игра окончена: победитель — второй игрок."):
        assert said in out
    assert set(re.findall("[A-Za-z]{2,}", out)) == {"sticks", "pile", "human"}


@pytest.mark.parametrize("word", ["выход", "й"])
def test_quitting(cli, monkeypatch, word):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{word}\nb2\n"))
    _, out, _ = cli("play", "tic-tac-toe", "human", "human", "--hint", "random")
    assert 'добавьте --position ".../.../..."' in out
