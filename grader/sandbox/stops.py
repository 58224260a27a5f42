"""The ways in which student code can end a call without a reply."""

from enum import Enum

from msgspec import Struct

from grader.records.places import Spot
from grader.sandbox import limits, signals


class StopKind(Enum):
    TIME = "time"
    MEMORY = "memory"
    THREADS = "threads"
    DISK = "disk"
    EXIT = "exit"
    CRASH = "crash"
    GARBLED = "garbled"
    FORBIDDEN = "forbidden"
    # For these two the call was never made.
    TOTAL_TIME = "total time"
    TOO_MANY_STOPS = "too many stops"


_WORDS = {
    StopKind.TIME: "ran out of time ({:.3g} s)",
    StopKind.MEMORY: "used more than {:.0f} MB of memory",
    StopKind.THREADS: f"started more than {limits.MAX_THREADS} threads",
    StopKind.DISK: f"wrote more than {limits.MAX_SCRATCH_BYTES >> 20} MB or {limits.MAX_SCRATCH_FILES:,} files",
    StopKind.EXIT: "ended Python with exit status {:.0f}",
    StopKind.GARBLED: "wrote to the grader's own channel",
    StopKind.FORBIDDEN: "used something that is not allowed",
    StopKind.TOTAL_TIME: "was not run, as the {:g} s for all calls had gone",
    StopKind.TOO_MANY_STOPS: "was not run, as too many earlier calls had passed a limit or crashed",
}


class Stopped(Struct, frozen=True):
    """A call that ended with no reply."""

    kind: StopKind
    # The limit in seconds or MB, the exit status, or the signal.
    number: float = 0
    # The main thread's stack, innermost first.
    frames: list[Spot] = []

    @property
    def timed_out(self) -> bool:
        return self.kind in (StopKind.TIME, StopKind.TOTAL_TIME)

    @property
    def passed_a_limit(self) -> bool:
        return self.kind in (StopKind.TIME, StopKind.MEMORY, StopKind.THREADS, StopKind.DISK)

    @property
    def reason(self) -> str:
        if self.kind is StopKind.CRASH:
            return f"crashed Python ({signals.name_of(int(self.number))})"
        return _WORDS[self.kind].format(self.number)
