"""A worker with no sandbox, in an interpreter of its own."""

import _thread
import faulthandler
import os
import time

from grader.sandbox import signals
from grader.sandbox.worker.serving import prepare, serve


def main() -> None:
    for part in os.environ.pop("GRADE_PARTS").split():
        __import__(part)
    given, replies = os.dup(0), os.dup(1)
    output = prepare(os.getcwd())
    os.environ["USERPROFILE"] = os.getcwd()  # which is the home folder on Windows
    signals.refuse_others_to_self()
    if flag := os.environ.pop("GRADE_STACK_FLAG"):
        _thread.start_new_thread(_show_stack_when_asked, (flag, replies))
    with open(given, "rb") as requests:
        serve(requests, replies, output)
    os._exit(0)


def _show_stack_when_asked(flag: str, replies: int) -> None:
    """Where there is no signal to ask with, the grader makes a file."""
    exists, sleep = os.access, time.sleep  # student code may replace either
    while not exists(flag, os.F_OK):
        sleep(0.05)
    faulthandler.dump_traceback(replies, all_threads=True)
    os._exit(1)
