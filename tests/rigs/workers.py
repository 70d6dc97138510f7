"""A Dask scheduler and its workers on 127.0.0.1, which share no folder with their client."""

import json
import os
import subprocess
import sys
import time

QUIET = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


class Dask:
    def __init__(self, folder, workers):
        self.folder, self.workers = folder, []
        folder.mkdir(exist_ok=True)
        (file := folder / "scheduler.json").unlink(missing_ok=True)
        self.scheduler = self._start("scheduler", "dask_scheduler", "--port", "0", "--scheduler-file", file)
        self._await("scheduler", lambda _: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.add(workers)

    def _start(self, name, module, *words, prelude=""):
        code = f"{prelude}\nfrom distributed.cli.{module} import main\nmain()"
        environment = os.environ | {"SPARRING_HOME": str(self.folder / "home"), "PYTHONIOENCODING": "utf-8"}
        with open(self.folder / f"{name}.log", "w") as log:
            command = [sys.executable, "-c", code, *words, *QUIET]
            return subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)

    def _await(self, name, ready):
        deadline, log = time.monotonic() + 120, self.folder / f"{name}.log"
        while not ready(log.read_text()):
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)

    def add(self, count=1, threads=1, prelude=""):
        names = [f"worker-{len(self.workers) + at}" for at in range(count)]
        options = "--nthreads", str(threads), "--no-nanny", "--memory-limit", "0"
        self.workers += [self._start(name, "dask_worker", self.address, *options, prelude=prelude) for name in names]
        for name in names:
            self._await(name, lambda text: "Registered to" in text)

    def close(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
