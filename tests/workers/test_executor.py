import threading
import time

import pytest

from sparring.util import stopping
from sparring.workers.executor import run_together


def test_jobs_run_at_once_and_results_keep_their_order():
    meeting = threading.Barrier(3, timeout=30)
    assert run_together([lambda n=n: (meeting.wait(), n)[1] for n in range(3)]) == [0, 1, 2]


def test_a_failure_stops_the_other_jobs():
    stopped = threading.Event()

    def endless():
        try:
            while True:
                stopping.check()
                time.sleep(0.001)
        finally:
            stopped.set()

    with pytest.raises(ZeroDivisionError):
        run_together([endless, lambda: 1 / 0])
    assert stopped.wait(30)
