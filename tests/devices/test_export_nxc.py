import re
import shutil
import subprocess
from pathlib import Path

import pytest

from sparring.catalog.agents import find_agent
from sparring.catalog.games import find_game
from sparring.devices.export import nxc, template
from sparring.util import language
from sparring.util.errors import SettingError

TEMPLATES = "tower.nxc", "board.nxc"
SCREEN_COLUMNS = 16
LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)

needs_nbc = pytest.mark.skipif(not shutil.which("nbc"), reason="needs nbc")


def exported(name, agent=None, tongue="en"):
    game = find_game(name)
    with language.speaking(tongue):
        (program,) = nxc.export(game, agent and find_agent(agent, game, 1)).files.values()
    return program.decode()


def numbers(program, name):
    return [int(word) for word in re.search(rf" {name}\[\] = \{{(.*?)\}};", program, re.DOTALL)[1].split(",")]


def defined(program, name):
    return re.search(rf"^#define {name} (\S+)", program, re.MULTILINE)[1]


def compiled(program):
    """The listing. Without -EF, nbc takes only what LEGO's own firmware runs."""
    Path("program.nxc").write_text(program, encoding="utf-8")
    command = ["nbc", "-sm-", "program.nxc", "-O=program.rxe", "-L=program.lst"]
    done = subprocess.run(command, capture_output=True, timeout=120, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert Path("program.rxe").read_bytes().startswith(b"MindstormsNXT")
    return Path("program.lst").read_text(encoding="latin-1")


def stale_reads(listing):
    """nbc computes in a signed or an unsigned register. At times it writes one and reads the other, without a word."""
    found, at_label, written = [], {}, set()
    for line in listing.splitlines():
        word, *operands = re.split(r"[\s,]+", line.strip())
        if word in ("subroutine", "thread"):
            routine, written = operands[0], set()
        elif word.endswith(":"):
            written = written | at_label.get(word[:-1], set())
        elif word in ("jmp", "brtst", "brcmp"):
            at_label.setdefault(operands[word != "jmp"], set()).update(written)
            written = set() if word == "jmp" else written
        elif line.startswith("\t") and operands:
            registers = {f"__D0{routine}", f"__DU0{routine}"}
            target = operands.pop(word in ("cmp", "tst"))
            if (read := registers & set(operands)) and written - read:
                found.append(line)
            if target in registers:
                written = {target}
    return found


@needs_nbc
@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_compiles_as_it_is(name):
    assert stale_reads(compiled((template.TEMPLATES / name).read_text(encoding="utf-8"))) == []


@needs_nbc
@pytest.mark.parametrize(
    ("game", "agent", "tongue"),
    [
        ("sticks", None, "ru"),
        ("sticks", "random", "en"),
        ("sticks:pile=1", "random", "ru"),
        ("sticks:take=1,misere=true", None, "en"),
        ("sticks:pile=3,take=1000,misere=true", "first", "ru"),
        ("sticks:pile=1000,take=4", "first", "en"),
        ("hexapawn", "perfect", "ru"),
        ("tic-tac-toe", None, "ru"),
    ],
)
def test_a_program_compiles_without_a_warning(game, agent, tongue):
    assert stale_reads(compiled(exported(game, agent, tongue))) == []


@needs_nbc
def test_the_check_of_the_listing_sees_a_choice_between_a_byte_and_an_int():
    program = "byte b[] = {7}; task main() { int i = Random(2); int n = i == 0 ? b[0] : 1; NumOut(0, 0, n); }\n"
    assert len(stale_reads(compiled(program))) == 1


def test_the_tower_has_the_settings_and_the_agents_beads():
    program = exported("sticks:pile=9,take=3,misere=true", "perfect")
    assert [defined(program, name) for name in ("PILE", "TAKE", "LAST_LOSES")] == ["9", "3", "1"]
    beads = numbers(program, "START_BEADS")
    assert len(beads) == 9 * 2 * 3
    for left in (2, 3, 4, 6, 7, 8):  # The winner leaves one more than a multiple of four.
        for seat in range(2):
            box = beads[(2 * (left - 1) + seat) * 3 :][:3]
            assert [taken for taken, count in enumerate(box, 1) if count] == [(left - 1) % 4]


def test_fresh_boxes_have_one_bead_of_each_colour():
    assert set(numbers(exported("sticks"), "START_BEADS")) == set(numbers(exported("hexapawn"), "BEADS")) == {1}


def test_the_beads_of_a_perfect_table_never_lose_at_tic_tac_toe():
    program = exported("tic-tac-toe", "perfect")
    views, codes, results, first, moves, beads = (
        numbers(program, name) for name in ("VIEWS", "CODES", "RESULTS", "FIRST", "MOVES", "BEADS")
    )
    assert codes == sorted(codes)
    for brick in range(2):
        boards, ends = {"0" * 9}, set()
        for ply in range(10):
            seat, reached = ply % 2, set()
            for board in boards:
                turned = (views[start : start + 9] for start in range(0, len(views), 9))
                code, view = min((int(str(seat) + "".join(board[cell] for cell in one), 3), one) for one in turned)
                place = codes.index(code)
                won = any(board[a] == board[b] == board[c] != "0" for a, b, c in LINES)
                assert results[place] == (1 - seat if won else 2 if ply == 9 else 3)
                ends.add(results[place])
                for move in range(first[place], first[place + 1]):
                    cell = view[moves[move] % 10]
                    assert (board[cell], view[moves[move] // 10]) == ("0", cell)
                    if seat != brick or beads[move]:
                        reached.add(f"{board[:cell]}{1 + seat}{board[cell + 1 :]}")
            boards = reached
        assert ends == {brick, 2, 3}


def test_each_game_has_its_own_file_and_each_table_its_own_fingerprint():
    programs = exported("hexapawn"), exported("hexapawn", "perfect"), exported("tic-tac-toe")
    assert [defined(one, "BEADS_FILE") for one in programs] == ['"hexapawn.dat"', '"hexapawn.dat"', '"tic_tac_toe.dat"']
    assert len({defined(one, "FINGERPRINT") for one in programs}) == 3
    assert defined(exported("hexapawn", tongue="ru"), "FINGERPRINT") == defined(programs[0], "FINGERPRINT")


@pytest.mark.parametrize(("name", "game"), [("tower.nxc", "sticks"), ("board.nxc", "hexapawn")])
def test_every_comment_and_screen_text_is_translated(name, game):
    source, russian = (template.TEMPLATES / name).read_text(encoding="utf-8"), exported(game, tongue="ru")
    texts = {text for text in re.findall(r'"[^"\n]*"', source) if re.search("[a-z] | [a-z]|[A-Z][a-z]", text)}
    catalogue = language.catalogue("ru", f"programs/{name}")
    assert catalogue.keys() == {*template.comments(name), *texts}
    for text in texts:
        assert text not in russian
        for shown in (text, catalogue[text]):
            assert re.fullmatch(rf'"[ -~]{{1,{SCREEN_COLUMNS}}}"', shown)
    assert re.sub(r"//.*", "", russian).isascii()
    assert "бусин" in russian


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("sticks:pile=1000,take=5", "10000 bytes, and NXT has room for 8000"),
        ("sticks:pile=64,take=64", "8192 bytes, and NXT has room for 8000"),
        ("sticks:players=3", "two sides"),
        ("connect-four", "42 cells"),
    ],
)
def test_what_does_not_fit_is_refused(cli, game, words):
    status, _, error = cli("export", game, "--for", "nxc", "--out", "program.nxc")
    assert (status, words in " ".join(error.split()), Path("program.nxc").exists()) == (2, True, False)


def test_a_table_with_too_many_moves_is_refused(monkeypatch):
    monkeypatch.setattr(nxc, "MOST_STEPS", 85)
    with pytest.raises(SettingError, match="86 moves, and NXT has room for 85"):
        exported("hexapawn")


def test_the_command_writes_the_program_and_says_how_to_load_it(cli):
    status, out, _ = cli("export", "sticks", "--for", "nxc", "--out", "tower.nxc")
    assert (status, "nbc -d" in out) == (0, True)
    assert Path("tower.nxc").read_text(encoding="utf-8") == exported("sticks")
