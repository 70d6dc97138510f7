"""Windows' console: its keys, its ways to stop a program, its NUL and its shell."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from served import PATIENCE, eventually

from sparring.devices import voice
from sparring.devices.line_reader import LineReader
from sparring.formats import agent_file
from sparring.util import shell

CTRL_C, CTRL_BREAK, CLOSE = range(3)

# As Windows does it: the handlers run on a new thread, and after a closed window the process ends when they return.
STOPPED = f"""
import ctypes, os, pkgutil, sys, threading, time

def deliver(event):
    while not os.path.exists("stop"):
        time.sleep(0.02)
    ctypes.windll.kernel32.CtrlRoutine(ctypes.c_void_p(event))
    if event == {CLOSE}:
        os._exit(1)

ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # A run in the background starts with Ctrl-C ignored.
threading.Thread(target=deliver, args=(int(sys.argv.pop(1)),), daemon=True).start()
pkgutil.resolve_name(sys.argv.pop(1))()
"""

PRESSED = r"""
import ctypes, json, msvcrt, struct, sys
from sparring.cli.terminal.keys import open_keyboard
from sparring.util.terminal import is_terminal

KEY_EVENT, ENHANCED_KEY = 1, 0x100
sys.stdin = open("CONIN$", "r+b", buffering=0)
sys.stdin.encoding, handle = "utf-8", ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
with open_keyboard() as keyboard:
    keys = []
    for code, scan, letter in json.loads(sys.argv[1]):
        state = 0 if letter else ENHANCED_KEY
        record = struct.pack("HiHHHHI", KEY_EVENT, True, 1, code, scan, ord(letter or "\0"), state)
        ctypes.windll.kernel32.WriteConsoleInputW(handle, record, 1, ctypes.byref(ctypes.c_ulong()))
        keys.append(keyboard.next(10))
    print(json.dumps([is_terminal(sys.stdin), *keys, keyboard.next(0.05)]))
"""

COLOURED = """
import _winapi, ctypes, msvcrt, sys
from sparring.cli import output, streams

PLAIN_OUTPUT, answer = 3, sys.stdout
handle = _winapi.CreateFile("CONOUT$", _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 3, 0, _winapi.OPEN_EXISTING, 0, 0)
ctypes.windll.kernel32.SetConsoleMode(handle, PLAIN_OUTPUT)
ctypes.windll.kernel32.SetStdHandle(_winapi.STD_OUTPUT_HANDLE, handle)
sys.stdout = open(msvcrt.open_osfhandle(handle, 0), "w")
streams.prepare()
print(output.console().color_system, file=answer, flush=True)
"""


def in_a_console(*words):
    command = [sys.executable, "-c", *words]
    return subprocess.check_output(command, creationflags=subprocess.CREATE_NO_WINDOW, timeout=PATIENCE)


@contextlib.contextmanager
def stoppable(event, main, *words):
    command = [sys.executable, "-c", STOPPED, str(event), main, *words]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("event", [CTRL_C, CTRL_BREAK, CLOSE], ids=["Ctrl-C", "Ctrl-Break", "a closed window"])
def test_a_training_that_is_stopped_saves(event):
    words = "train", "tic-tac-toe", "--learner", "q-table", "--time", "10m", "--out", "a", "--json"
    with stoppable(event, "sparring.cli.main:main", *words) as process:
        eventually(Path("a").exists)
        Path("stop").touch()
        out, _ = process.communicate(timeout=PATIENCE)
    assert (process.returncode, json.loads(out)["games"]) == (130, agent_file.load(Path("a")).header.games)


def test_the_apps_training_saves_when_the_window_is_closed():
    order = {"kind": "training", "language": "en", "file": "a", "game": "tic-tac-toe", "learner": "q-table"}
    order |= {"seconds": 600, "threads": 1, "against": [], "settings": {}}
    with stoppable(CLOSE, "sparring.web.worker:main") as process:
        print(json.dumps(order), file=process.stdin, flush=True)
        messages = map(json.loads, process.stdout)
        next(message for message in messages if message.get("games"))
        Path("stop").touch()
        *_, progress, last = messages
    assert (last, progress["games"]) == ({"state": "paused"}, agent_file.load(Path("a")).header.games)


def test_keys_are_read_as_they_are_pressed():
    presses = {"up": (0x26, 0x48, ""), "left": (0x25, 0x4B, ""), "enter": (0x0D, 0x1C, "\r"), "b": (0x42, 0x30, "b")}
    presses |= {"а": (0x46, 0x21, "а"), "р": (0x48, 0x23, "р")}  # In 1251 and 866, they begin as an arrow does.
    assert json.loads(in_a_console(PRESSED, json.dumps([*presses.values()]))) == [True, *presses, None]


def test_a_console_as_cmd_leaves_it_shows_boards_in_full_colour():
    assert in_a_console(COLOURED).strip() == b"truecolor"


def test_nul_is_not_a_person_who_has_left_the_table():
    with open(os.devnull, encoding="utf-8") as nothing:
        reader = LineReader(nothing, shared=True)
        assert (reader.present, reader.line(0.5)) == (False, None)


def test_a_pipe_is_read_apart_from_the_standard_handle():
    program = "import os; from sparring.cli import streams; streams.prepare(); print(os.read(0, 9), input())"
    assert subprocess.check_output([sys.executable, "-c", program], input="ход\n", encoding="utf-8") == "b'' ход\n"


def test_a_command_that_sparring_suggests_passes_through_cmd():
    words = [r"C:\мои игры\a.py:size=3,line=2", r"runs\first", "C:\\my folder\\", "a&b", "", "O'Neil"]
    Path("echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    assert json.loads(subprocess.check_output(shell.join([sys.executable, "echo.py", *words]), shell=True)) == words


def test_a_voices_complaint_is_read_in_the_consoles_code_page():
    program = "import sys; sys.stderr.reconfigure(encoding='oem'); sys.exit('20 °C')"
    assert voice._run([sys.executable, "-c", program], "") == "20 °C"
