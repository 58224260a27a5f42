"""A small process that clears up after unconfined workers when the grader ends, even by SIGKILL.

Each line of its input is the id of the worker that is now running, or 0 for none.
"""

import os
import signal
import sys
import time

from grader.system import folders
from grader.system.processes import kill_with_children


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):  # these may be sent to the grader and to us at once
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    pid = 0
    for line in sys.stdin:
        pid = int(line)
    if pid:
        kill_with_children(pid)
        time.sleep(0.05)  # for it to let go of its files
    folders.remove(os.environ["GRADE_HOME"])
    os._exit(0)
