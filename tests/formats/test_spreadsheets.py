import csv
from pathlib import Path

import pytest

from sparring.formats.csv import write_rows

PATH = Path("sheet.csv")


def written(*cells):
    write_rows(PATH, [cells])
    return next(csv.reader(PATH.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("name", ["=1+1", "+7", "-x", "@sum(a1)", "\t=1", "2048", "1-2", "3/4", "1e5", "007", "TRUE"])
def test_a_name_that_looks_like_something_else_stays_text(name):
    assert written(name) == [f"'{name}"]


def test_numbers_and_ordinary_names_are_untouched():
    assert written(-1.5, 7, None, "mcts:sims=10,depth=2", "2nd") == ["-1.5", "7", "", "mcts:sims=10,depth=2", "2nd"]
    assert PATH.read_bytes().isascii()


def test_excel_is_told_of_other_letters():
    assert (written("Иванов"), PATH.read_bytes()[:3]) == (["Иванов"], b"\xef\xbb\xbf")
