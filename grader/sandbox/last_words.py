"""What can be learnt from a worker that has crashed or is being stopped."""

import os
import re
import time

from grader.records.places import Spot
from grader.sandbox import signals
from grader.sandbox.host import HostFault, Worker
from grader.sandbox.stops import StopKind, Stopped

# How long a worker has to write its stack after a time-out, and to end after a crash; and how often we look.
STACK_SECONDS, CRASH_SECONDS, POLL_SECONDS = 0.25, 2, 0.001


class LastWords:
    def __init__(self, worker: Worker, buffer: bytearray, largest: int) -> None:
        """`buffer` has what has come from it and is no reply. More is added to it, up to `largest` bytes."""
        self.worker, self.buffer, self.largest = worker, buffer, largest

    def is_a_crash(self) -> bool:
        """Whether they begin as Python's report of one does, and the worker then ends."""
        if b"Fatal Python error" not in self.buffer[:200] and b"fatal exception" not in self.buffer[:200]:
            return False
        deadline = time.monotonic() + CRASH_SECONDS
        self._read_to_end(CRASH_SECONDS)
        while not self.worker.has_ended() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        return self.worker.has_ended()

    def stack(self) -> list[Spot]:
        self._read_to_end(STACK_SECONDS)
        text = self.buffer[-100_000:].decode("latin-1")
        # From Python 3.14 on, the C stack follows Python's.
        text = text.partition("C stack trace")[0].rpartition("most recent call first")[2]
        home = self.worker.scratch + os.sep
        places = re.findall(r'File "(.{1,500}?)", line (\d{1,8})', text)
        return [(name.removeprefix(home), int(line)) for name, line in places]

    def _read_to_end(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and len(self.buffer) < self.largest:
            if (data := self.worker.receive(left)) == b"":
                return
            self.buffer += data or b""


def why_it_ended(status: int, frames: list[Spot]) -> Stopped:
    """Raises HostFault if it was ended from outside."""
    if status >= 0:
        return Stopped(StopKind.EXIT, status, frames)
    if -status not in signals.OWN:
        raise killed_by(-status)
    return Stopped(StopKind.CRASH, -status, frames)


def killed_by(number: int) -> HostFault:
    return HostFault(
        f"the worker was ended from outside ({signals.name_of(number)}), "
        "as when the computer runs out of memory or limits CPU time"
    )
