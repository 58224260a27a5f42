"""A small process that clears up after unconfined workers when the grader ends, even by SIGKILL.

Each line of its input is the id of a worker that has started, or minus that of one that has ended.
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
    running = set()
    for number in map(int, sys.stdin):
        if number > 0:
            running.add(number)
        else:
            running.discard(-number)
    for pid in running:
        kill_with_children(pid)
    if running:
        time.sleep(0.05)  # for them to let go of their files
    folders.remove(os.environ["GRADE_HOME"])
    os._exit(0)
