"""Decides whether the computer, rather than the student's code, is behind how an attempt went.

A worker's own word can earn it a second, traced attempt and nothing more. Only what is seen from outside counts.
"""

import errno
import signal

from grader.sandbox.channel import Channel
from grader.sandbox.host import HostFault
from grader.sandbox.last_words import killed_by
from grader.sandbox.messages import Raised
from grader.sandbox.shortage import Resource, shortages
from grader.sandbox.stops import StopKind, Stopped

# A quota does not show in a disk's free space, so these are looked into whenever a worker reports one.
_REPORTED_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE)
# Where there is no system call to fail, a shortage shows as a crash.
_CRASHES = {getattr(signal, "SIGBUS", None): Resource.DISK, signal.SIGSEGV: Resource.STACK}


def short_of(resource: Resource) -> HostFault:
    return HostFault(f"this computer is short of {resource.value}")


class Evidence:
    """What was seen of all the workers of one attempt."""

    def __init__(self, folder: str, memory_mb: int) -> None:
        self.folder, self.memory_mb = folder, memory_mb
        self.ran_student_code = self.skipped_a_statement = False
        self._suspicious = self._disk_was_short = self._untraced = False
        self._crashes: set[int] = set()
        self._traced_fault: HostFault | None = None

    def note_failure(self, reply: Stopped | Raised) -> None:
        if isinstance(reply, Raised):
            self._suspicious |= reply.errno in _REPORTED_ERRORS
        elif reply.kind in (StopKind.CRASH, StopKind.GARBLED):  # another process can send any signal
            self._suspicious = True
            self._crashes.add(int(reply.number))

    def note_end(self, channel: Channel) -> None:
        self._disk_was_short |= channel.meter.disk_was_short
        trace = channel.ended.trace if channel.ended else None
        if trace is None:
            self._untraced = True
        elif trace.outside_signal:
            self._traced_fault = killed_by(trace.outside_signal)
        elif trace.refused and not channel.meter.excess:
            self._traced_fault = short_of(trace.refused)

    def shortages(self) -> list[Resource]:
        found = shortages(self.folder, self.memory_mb)
        return [Resource.DISK, *found] if self._disk_was_short else found

    def is_in_doubt(self, *, passed: bool) -> bool:
        """Whether the attempt should be made again, traced."""
        if passed and not self.skipped_a_statement:
            return False
        return self._suspicious or bool(self.shortages())

    def fault(self, *, passed: bool) -> HostFault | None:
        """For an attempt that was to be traced: what the computer did to it, if anything."""
        if passed and not self.skipped_a_statement:
            return None
        if self._traced_fault or passed:
            return self._traced_fault
        short = self.shortages()
        if not self._untraced or not self.ran_student_code:
            short = [resource for number, resource in _CRASHES.items() if number in self._crashes and resource in short]
        # Without a trace, a failure on a computer that is short of something could be the fault of either.
        return short_of(short[0]) if short else None
