"""Ending a process that we started."""

import os
import signal
from contextlib import suppress


def kill_with_children(pid: int) -> None:
    """Each process that `launch` starts leads a group of its own, where the system has groups."""
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(pid, signal.SIGKILL)
        else:
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
