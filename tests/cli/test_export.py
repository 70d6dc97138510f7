import zipfile
from pathlib import Path

import pytest

from sparring.catalog.agents import find_agent
from sparring.catalog.games import find_game
from sparring.devices.export import beads, positions, template
from sparring.util import language


def test_it_writes_the_program_that_it_names(ask, tmp_path):
    out = tmp_path / "my tower.py"
    assert ask("export", "sticks:pile=7,misere=true", "--for", "pybricks", "--out", out)["files"] == [str(out)]
    assert {"PILE = 7", "TAKE = 2", "LAST_LOSES = True"} < {one.split("  #")[0] for one in out.read_text().split("\n")}
    for folder in (tmp_path, f"{tmp_path}/new/"):
        files = ask("export", "tic-tac-toe", "--for", "Pybricks", "--out", folder)["files"]
        assert files == [str(Path(folder, "tic_tac_toe.py"))]
    for _ in range(2):
        ask("export", "hexapawn", "--for", "pybricks", "--out", tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.namelist() == ["hexapawn.py"]
        assert archive.getinfo("hexapawn.py").date_time > (2020,)


def test_a_program_that_was_changed_is_kept_and_any_other_file_is_left_alone(ask, cli, tmp_path):
    out = tmp_path / "tower.py"
    words = "export", "sticks", "--for", "pybricks", "--out", out
    ask(*words)
    assert ask(*words)["backups"] == []
    out.write_text(changed := out.read_text().replace("SPEED = 500", "SPEED = 300"))
    assert ask(*words)["backups"] == [f"{out}.bak"]
    assert (tmp_path / "tower.py.bak").read_text() == changed
    out.write_text("import homework\n")
    status, _, error = cli(*words)
    assert (status, "holds a Python program" in error, out.read_text()) == (2, True, "import homework\n")


@pytest.mark.parametrize(
    ("game", "robot", "cause"),
    [
        ("sticks:pile=128", "pybricks", "take 512 bytes, and the hub has room for 509"),
        ("sticks:pile=1000,take=1000", "pybricks", "2000000 bytes"),
        ("sticks:players=3", "pybricks", "two sides"),
        ("connect-four", "pybricks", "42 cells, and a hub's table holds 9"),
        ("draughts", "nxc", "64 cells"),
        ("2048:rows=3,cols=3", "pybricks", "two players who take turns"),
        ("go:size=3", "pybricks", "two players who take turns"),
        ("sticks", "ev3", "pybricks for SPIKE Prime, Robot Inventor and EV3"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_size_and_the_limit(cli, tmp_path, game, robot, cause):
    status, _, error = cli("export", game, "--for", robot, "--out", tmp_path / "program")
    assert (status, cause in error) == (2, True), error
    assert not (tmp_path / "program").exists()


@pytest.mark.parametrize(("name", "entries", "views"), [("tic-tac-toe", 765, 8), ("hexapawn", 71, 2)])
def test_a_table_lists_each_position_once(name, entries, views):
    table = positions.table_of(find_game(name), None, "", 4000)
    assert (len({entry.code for entry in table.entries}), len(table.views)) == (entries, views)


@pytest.mark.parametrize("name", ["tower.py", "board.py"])
def test_every_comment_has_a_translation_and_none_is_left_over(name):
    russian, text = language.catalogue("ru", f"programs/{name}"), (template.TEMPLATES / name).read_text()
    assert {key for key in russian if key not in text or key[0] != '"'} == set(template.comments(name))


def test_an_easy_level_stays_easy():
    game = find_game("sticks")
    easy, perfect = (beads.box_sets(game, find_agent(name, game, 1))[0][10] for name in ("level-2", "perfect"))
    assert perfect == [0, 100]
    assert min(easy) > 10


@pytest.mark.parametrize(("out", "cause"), [("none/tower.py", "no folder"), ("tower.nxc", "End it with .py")])
def test_a_bad_place_is_refused_before_the_agent_is_loaded(cli, out, cause):
    assert cause in cli("export", "sticks", "missing.safetensors", "--for", "pybricks", "--out", out)[2]


def test_another_project_in_the_folder_is_left_as_it_is(cli, tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "manifest.xml").write_text("<package />")
    assert "Choose another folder" in cli("export", "draughts", "--for", "nao", "--out", folder)[2]
    assert [path.name for path in folder.iterdir()] == ["manifest.xml"]
