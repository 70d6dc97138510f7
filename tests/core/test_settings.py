import pytest

from sparring.arena.outside.program import split_settings
from sparring.util.settings import read_value, split_name
from sparring.util.units import read_seconds, read_size, write_size


@pytest.mark.parametrize(
    ("text", "name", "settings"),
    [
        ("mcts", "mcts", {}),
        ("mcts:sims=10, Time=1s", "mcts", {"sims": "10", "time": "1s"}),
        (r"C:\agents\mine.safetensors", r"C:\agents\mine.safetensors", {}),
        (r"C:\a=b\mine.safetensors", r"C:\a=b\mine.safetensors", {}),
        (r"C:\agents\mine.safetensors:depth=2", r"C:\agents\mine.safetensors", {"depth": "2"}),
        ("mcts:time=1,5s,sims=10", "mcts", {"time": "1,5s", "sims": "10"}),
        ("mcts:sims=10,fast", "mcts:sims=10,fast", {}),
    ],
)
def test_settings_follow_the_last_colon(text, name, settings):
    assert split_name(text) == (name, settings)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90", 90), ("100ms", 0.1), (".5S", 0.5), ("10 min", 600), ("1h30m", 5400), ("1,5s", 1.5), ("0,125", 0.125)],
)
def test_times(text, seconds):
    assert read_seconds(text) == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("text", "size"), [("1G", 2**30), ("512mb", 2**29), ("1.5 GiB", 3 * 2**29), ("1,5G", 3 * 2**29), ("4096", 4096)]
)
def test_sizes(text, size):
    assert read_size(text) == size == read_size(write_size(size))


@pytest.mark.parametrize("read", [read_seconds, read_size])
@pytest.mark.parametrize("text", ["", "-1", "fast", "1x", "nan", "1,500", "9" * 400])
def test_nonsense_is_refused(read, text):
    with pytest.raises(ValueError, match=f"^{text}$"):
        read(text)


def test_a_decimal_comma_is_not_taken_for_the_end_of_a_setting():
    assert read_value("alpha", "0,5", float) == 0.5
    assert split_settings("time=1,5s,./engine") == ({"time": "1,5s"}, "./engine")
    assert split_settings("time=1,127.0.0.1:27531") == ({"time": "1"}, "127.0.0.1:27531")


@pytest.mark.parametrize("text", ["1e3", "1.5", ""])
def test_an_option_that_is_no_number_is_refused_in_plain_words(text, cli):
    status, _, error = cli("match", "sticks", "first", "first", "--games", text)
    assert (status, error) == (2, f"Error: {text!r} is not a value for --games. Give a whole number.\n")
