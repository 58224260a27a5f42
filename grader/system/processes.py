"""Ending a process that we started."""

import os
import signal
from contextlib import suppress


def kill_with_children(pid: int) -> None:
    """Each process that `launch` starts leads a group of its own, but Windows cannot end a group."""
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        return
    import psutil

    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        for process in [leader, *leader.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
