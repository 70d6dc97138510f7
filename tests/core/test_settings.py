import pytest

from sparring.util.settings import split_name
from sparring.util.units import read_seconds, read_size, write_size


@pytest.mark.parametrize(
    ("text", "name", "settings"),
    [
        ("mcts", "mcts", {}),
        ("mcts:sims=10, Time=1s", "mcts", {"sims": "10", "time": "1s"}),
        (r"C:\agents\mine.safetensors", r"C:\agents\mine.safetensors", {}),
        (r"C:\a=b\mine.safetensors", r"C:\a=b\mine.safetensors", {}),
        (r"C:\agents\mine.safetensors:depth=2", r"C:\agents\mine.safetensors", {"depth": "2"}),
        ("mcts:sims=10,fast", "mcts:sims=10,fast", {}),
    ],
)
def test_settings_follow_the_last_colon(text, name, settings):
    assert split_name(text) == (name, settings)


@pytest.mark.parametrize(
    ("text", "seconds"), [("90", 90), ("100ms", 0.1), (".5S", 0.5), ("10 min", 600), ("1h30m", 5400)]
)
def test_times(text, seconds):
    assert read_seconds(text) == pytest.approx(seconds)


@pytest.mark.parametrize(("text", "size"), [("1G", 2**30), ("512mb", 2**29), ("1.5 GiB", 3 * 2**29), ("4096", 4096)])
def test_sizes(text, size):
    assert read_size(text) == size == read_size(write_size(size))


@pytest.mark.parametrize("read", [read_seconds, read_size])
@pytest.mark.parametrize("text", ["", "-1", "fast", "1x", "nan", "1,5", "9" * 400])
def test_nonsense_is_refused(read, text):
    with pytest.raises(ValueError, match=f"^{text}$"):
        read(text)
