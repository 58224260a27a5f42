"""Watches a worker's system calls and signals from the fork server, to see what the computer really did to it.

Student code can raise any error or swallow one, but cannot forge what the kernel tells its tracer.
"""

import _socket
import ctypes
import errno
import os
import select
import signal
import struct
from contextlib import suppress

from grader.sandbox import limits
from grader.sandbox.confinement import libc, seccomp
from grader.sandbox.confinement.confine import data_bytes
from grader.sandbox.control import Ended, Trace
from grader.sandbox.shortage import Resource, disk_is_short, limited_resources

_RESUME, _SIGNAL_INFO, _SEIZE, _INTERRUPT, _CALL_INFO = 24, 0x4202, 0x4206, 0x4207, 0x420E
_MARK_CALLS, _FOLLOW_THREADS, _ALL_THREADS = 1, 8, 0x40000000
_AT_CALL, _ENTERING, _LEAVING = signal.SIGTRAP | 0x80, 1, 2

# No limit of ours causes these.
_ALWAYS_THE_HOST = {errno.EDQUOT: Resource.DISK, errno.ENFILE: Resource.OPEN_FILES}
# Our own limits cause these too, so they count only where the computer's limit is the lower.
_IF_LIMITED = {errno.EFBIG: Resource.FILE_SIZE, errno.EMFILE: Resource.OPEN_FILES, errno.ENOMEM: Resource.MEMORY}


def attach(pid: int) -> bool:
    """Whether this system lets us trace the worker."""
    try:
        libc.call("ptrace", _SEIZE, pid, 0, _MARK_CALLS | _FOLLOW_THREADS)
        libc.call("ptrace", _INTERRUPT, pid, 0, 0)
    except OSError:
        return False
    return True


class Tracer:
    def __init__(self, pid: int, scratch: str, memory_mb: int, memory_bytes: int) -> None:
        """`memory_bytes` is all that the worker may hold, the interpreter included."""
        self.pid, self.memory_bytes, self.limited = pid, memory_bytes, limited_resources(memory_mb)
        self.scratch = scratch
        self.names = {seccomp.call_number(name): name for name in ("clone", "mmap", "mprotect", "mremap")}
        self.refused: Resource | None = None
        self.outside_signal: int | None = None
        self.sees_calls = False  # kernels before 5.3 do not describe them
        self._entered: dict[int, tuple[int, ...]] = {}
        self._info = ctypes.create_string_buffer(128)

    def follow(self, control: _socket.socket) -> Ended:
        """Until the worker ends. It is killed when the grader speaks or goes."""
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        try:
            while True:
                if select.select([control], [], [], 0)[0]:
                    os.kill(self.pid, signal.SIGKILL)
                thread, status = os.waitpid(-1, os.WNOHANG | _ALL_THREADS)
                if not thread:
                    signal.sigtimedwait([signal.SIGCHLD], 0.005)
                elif os.WIFSTOPPED(status):
                    with suppress(ProcessLookupError):  # it has just been killed
                        libc.call("ptrace", _RESUME, thread, 0, self._look(thread, status))
                elif thread == self.pid:
                    trace = Trace(self.refused, self.outside_signal) if self.sees_calls else None
                    return Ended(os.waitstatus_to_exitcode(status), trace)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _look(self, thread: int, status: int) -> int:
        """Notes why a thread has paused, and gives the signal to pass on to it, or 0."""
        number = os.WSTOPSIG(status)
        if number == _AT_CALL:
            with suppress(OSError):
                self._look_at_call(thread)
            return 0
        if status >> 16:  # an event of tracing itself, such as a new thread
            return 0
        libc.call("ptrace", _SIGNAL_INFO, thread, 0, self._info)
        code, sender = struct.unpack_from("8xi4xi", self._info)
        sent_by_a_process = code <= 0
        if sent_by_a_process and sender not in (self.pid, os.getppid()) and number != signal.SIGCONT:
            self.outside_signal = number
        return number

    def _look_at_call(self, thread: int) -> None:
        libc.call("ptrace", _CALL_INFO, thread, len(self._info), self._info)
        self.sees_calls = True
        (stage,) = struct.unpack_from("B", self._info)
        if stage == _ENTERING:
            self._entered[thread] = struct.unpack_from("4Q", self._info, 24)
        elif stage == _LEAVING and thread in self._entered:
            result, failed = struct.unpack_from("q?", self._info, 24)
            if failed and not self.refused:
                self.refused = self._refusal(-result, *self._entered[thread])

    def _refusal(self, error: int, call: int, *arguments: int) -> Resource | None:
        """What a failed call shows the computer to be short of, if anything."""
        name = self.names.get(call)
        if name == "clone" and error == errno.EAGAIN:
            return Resource.THREADS
        if error == errno.ENOSPC:  # /dev/full says so too
            return Resource.DISK if disk_is_short(self.scratch) else None
        resource = _IF_LIMITED.get(error)
        if resource not in self.limited:
            return _ALWAYS_THE_HOST.get(error)
        if resource is Resource.MEMORY and name and name != "clone":
            wanted = arguments[2] - arguments[1] if name == "mremap" else arguments[1]
            stacks = (len(os.listdir(f"/proc/{self.pid}/task")) - 1) * limits.STACK_BYTES
            if data_bytes(self.pid) + wanted > self.memory_bytes + stacks:
                return None  # the problem's own limit would have refused it too
        return resource
