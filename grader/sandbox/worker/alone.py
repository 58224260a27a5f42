"""A worker with no sandbox, in an interpreter of its own."""

import os

from grader.sandbox import signals
from grader.sandbox.worker.serving import prepare, serve


def main() -> None:
    for part in os.environ.pop("GRADE_PARTS").split():
        __import__(part)
    given, replies = os.dup(0), os.dup(1)
    output = prepare(os.getcwd())
    signals.refuse_others_to_self()
    with open(given, "rb") as requests:
        serve(requests, replies, output)
    os._exit(0)
