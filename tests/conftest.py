import gc
import json
import os
import signal
import sys

import pytest

import sparring
from sparring.cli.main import run
from sparring.util import threads

# A run in the background starts with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(50_000)  # As the commands do.
# In each Python that a test starts, its idle threads would spin for a tenth of a second.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

collect_ignore = [] if sys.platform == "win32" else ["windows"]  # `make windows` runs them under Wine.


def pytest_configure():
    if sys.platform == "win32" and not sys.flags.utf8_mode:
        raise pytest.UsageError("The tests' own files are in UTF-8. Run them with: python -X utf8 -m pytest")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")
    parser.addoption("--pin", action="store_true", help="add what is newly public, or take pinned figures anew")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a server, a browser or a simulated motor."""
    return os.cpu_count() + 1


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("no_skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nSome tests were skipped, and --no-skips forbids that.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own working folder and data folder."""
    monkeypatch.setenv("SPARRING_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SPARRING_LANGUAGE", "en")
    monkeypatch.chdir(tmp_path)
    yield tmp_path / "home"
    for thread in threads.compiling():  # It may be building tablebases in that folder.
        thread.join()


@pytest.fixture(scope="session")
def trained():
    return sparring.train("2584", games=1500, seed=1)


@pytest.fixture(scope="session")
def agent_path(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("agents") / "trained.safetensors"
    trained.save(path)
    return path


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and gives its status, output and errors."""

    def call(*words):
        capsys.readouterr()
        status = run([str(word) for word in words])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def ask(cli):
    """Runs a command that must succeed, and gives its JSON."""

    def call(*words):
        status, out, err = cli(*words, "--json")
        assert status == 0, err
        return json.loads(out)

    return call
