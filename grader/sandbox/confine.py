"""Confines a newly forked worker, then proves that it is confined."""

import os
import resource
import signal
import socket
import struct
from collections.abc import Callable

import numpy

from grader.sandbox import filesystem, libc, seccomp

MAX_FILE_BYTES = 128 * 2**20
MAX_OPEN_FILES = 64
_NO_NEW_PRIVILEGES, _DEATH_SIGNAL, _CAPABILITIES_V3 = 38, 1, 0x20080522


class Confinement:
    """Made once by the server, so that each worker has little left to do."""

    def __init__(self, home: str) -> None:
        self.server = os.getpid()
        self.version = filesystem.landlock_version()
        if not self.version and os.geteuid() != 0:
            raise OSError("this kernel has no Landlock, and only root can do without it")
        self.program = seccomp.compile_filter()
        self.canary, self.empty = os.path.join(home, "canary"), os.path.join(home, "empty")
        os.close(os.open(self.canary, os.O_CREAT, 0o600))
        os.mkdir(self.empty)
        with open("/proc/self/statm") as usage:
            self.own_data = int(usage.read().split()[5]) * resource.getpagesize()

    def apply(self, scratch: str, readable: filesystem.Readable, memory_mb: int) -> None:
        limits = {
            resource.RLIMIT_DATA: self.own_data + memory_mb * 2**20,
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, value in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            resource.setrlimit(kind, (value, value))
        libc.call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        if self.version:
            filesystem.landlock(self.version, *readable, scratch)
        else:
            filesystem.become_unprivileged(readable[0], scratch, self.empty)
        os.chdir(scratch)
        os.umask(0o077)
        libc.call("capset", struct.pack("Ii", _CAPABILITIES_V3, 0), bytes(24))
        libc.call("prctl", _DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        if os.getppid() != self.server:
            os._exit(1)
        seccomp.install(self.program)

    def prove(self, protected_files: list[str]) -> None:
        """Raises OSError unless each forbidden act is refused, and Python's library can be read."""
        acts: dict[str, Callable[[], object]] = {
            "read files outside its folder": lambda: os.open(self.canary, os.O_RDONLY),
            "write outside its folder": lambda: os.open(self.canary + "-written", os.O_CREAT | os.O_WRONLY),
            "open a socket": socket.socket,
            "signal the grader": lambda: os.kill(self.server, 0),
            "start a process": lambda: os.fork() or os._exit(0),
        }
        for path in protected_files:
            advice = "close its folder to other users with `chmod o-rwx`"
            acts[f"read {path} ({advice})"] = lambda path=path: os.open(path, os.O_RDONLY)  # type: ignore[misc]
        for act, attempt in acts.items():
            try:
                attempt()
            except OSError:
                continue
            raise OSError(f"student code could {act}")
        for library in (os.__file__, numpy.__file__):
            try:
                os.close(os.open(library, os.O_RDONLY))
            except OSError:
                raise OSError(f"student code could not read {library}; install Python where all users can") from None
