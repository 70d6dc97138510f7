"""`sparring table` in a process of its own."""

import json
import os
import subprocess
import sys
import threading
import time

import pytest

PATIENCE = 120


class Table:
    """`lines` has what it has printed for people."""

    def __init__(self, *words, home=None, port=0):
        command = [
            sys.executable,
            "-m",
            "sparring",
            "table",
            *map(str, words),
            f"--port={port}",
            "--no-browser",
            "--json",
        ]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = os.environ | ({"SPARRING_HOME": str(home)} if home else {})
        self.process = subprocess.Popen(command, **pipes, encoding="utf-8", env=environment)
        self.lines, self._read = [], 0
        self._reader = threading.Thread(target=lambda: [self.lines.append(line) for line in self.process.stderr])
        self._reader.start()

    def says(self, text):
        """The next line with this text."""
        deadline = time.monotonic() + PATIENCE
        while True:
            alive = self._reader.is_alive()
            for at, line in enumerate(self.lines[self._read :], self._read):
                if text in line:
                    self._read = at + 1
                    return line
            assert alive, "".join(self.lines)
            assert time.monotonic() < deadline, "".join(self.lines)
            time.sleep(0.02)

    def link(self):
        return self.says("Sparring is at").split()[3].partition("?")[0]

    def interrupt(self):
        """It takes this as Ctrl-C, which a job in the background would ignore."""
        if sys.platform == "win32":
            pytest.skip("Windows has no signal for one process")
        self.process.terminate()
        return self.result()

    def result(self, seconds=PATIENCE):
        self.process.wait(seconds)
        self._reader.join()
        assert "Traceback" not in "".join(self.lines), "".join(self.lines)
        return json.loads(self.process.stdout.read()) | {"status": self.process.returncode}

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        self.process.stderr.close()
