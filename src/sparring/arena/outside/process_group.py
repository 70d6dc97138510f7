"""A program together with all that it starts, even the children whose parent has died."""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Any

from sparring.util import stopping

_PIPES: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

if sys.platform == "win32":
    import ctypes
    import struct

    import psutil

    _SUSPENDED, _KILL_ON_CLOSE, _EXTENDED_LIMITS = 0x4, 0x2000, 9
    _LIMITS = struct.pack("16xI124x", _KILL_ON_CLOSE)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with only its flags.
    _SET_QUOTA_AND_TERMINATE = 0x101

    class ProcessGroup:
        """A job object. The `leader` runs only once it is inside, so that no child of it escapes."""

        def __init__(self, words: list[str]) -> None:
            kernel, flags = ctypes.windll.kernel32, stopping.OWN_GROUP["creationflags"] | _SUSPENDED
            self.leader = subprocess.Popen(words, creationflags=flags, **_PIPES)
            self._job = kernel.CreateJobObjectW(None, None)
            kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, _LIMITS, len(_LIMITS))
            process = kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, self.leader.pid)
            kernel.AssignProcessToJobObject(self._job, process)
            kernel.CloseHandle(process)
            psutil.Process(self.leader.pid).resume()

        def kill(self) -> None:
            job, self._job = self._job, None
            if job:
                ctypes.windll.kernel32.CloseHandle(job)

else:

    class ProcessGroup:
        def __init__(self, words: list[str]) -> None:
            self.leader = subprocess.Popen(words, **_PIPES, **stopping.OWN_GROUP)

        def kill(self) -> None:
            with contextlib.suppress(OSError):
                os.killpg(self.leader.pid, signal.SIGKILL)
