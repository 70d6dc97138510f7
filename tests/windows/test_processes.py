import sys
import time

import pytest
from served import PATIENCE, eventually
from support import is_running

from sparring.arena.outside.process import Process, ProgramFailed

DESERTER = """
import subprocess, sys
quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], **quiet).pid)
"""


def test_an_engine_that_has_died_leaves_no_child():
    engine = Process([sys.executable, "-c", DESERTER])
    child = int(engine.receive(time.monotonic() + PATIENCE))
    with pytest.raises(ProgramFailed):
        engine.receive(time.monotonic() + PATIENCE)
    assert is_running(child)
    engine.close()
    assert eventually(lambda: not is_running(child), 30)
