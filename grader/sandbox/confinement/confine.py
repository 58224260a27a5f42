"""Confines a newly forked worker, then proves that it is confined."""

import _socket
import os
import resource
import signal
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy

from grader.sandbox import limits
from grader.sandbox.confinement import filesystem, libc, seccomp, threads

_NO_NEW_PRIVILEGES, _DEATH_SIGNAL, _CAPABILITIES_V3 = 38, 1, 0x20080522


def data_bytes(pid: int) -> int:
    """The memory of a process that counts towards its limit."""
    return _memory_bytes(pid, field=5)


def resident_bytes(pid: int) -> int:
    return _memory_bytes(pid, field=1)


def _memory_bytes(pid: int, *, field: int) -> int:
    with open(f"/proc/{pid}/statm", "rb") as usage:
        return int(usage.read().split()[field]) * resource.getpagesize()


def _within_inherited(kind: int, wanted: int) -> int:
    inherited = resource.getrlimit(kind)[0]
    return wanted if inherited < 0 else min(wanted, inherited)


def _utime(path: Any, *_times: Any, dir_fd: int | None = None, follow_symlinks: bool = True, **_ns: Any) -> None:
    """The filter has `utime` succeed and do nothing, but `Path.touch` needs it to fail on a missing file."""
    os.stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)


class Confinement:
    """Made once by the server, so that each worker has little left to do."""

    def __init__(self, home: str, scratch: str) -> None:
        self.server, self.scratch = os.getpid(), scratch
        self.version = filesystem.landlock_version()
        if not self.version and os.geteuid() != 0:
            raise OSError("this kernel has no Landlock, and only root can do without it")
        self.program = seccomp.compile_filter(may_truncate=self.version not in (1, 2))
        self.canary, self.empty = os.path.join(home, "canary"), os.path.join(home, "empty")
        os.close(os.open(self.canary, os.O_CREAT, 0o600))
        os.mkdir(self.empty)
        threads.prepare()
        os.utime = _utime
        libc.call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)

    @contextmanager
    def planned(self, files: list[str], others: list[str], memory_mb: int) -> Iterator[None]:
        """For the worker that is forked inside. It can read neither list of paths; the files are probed too."""
        self.files, self.readable = files, filesystem.readable(files + others)
        self.memory_bytes = data_bytes(self.server) + memory_mb * 2**20
        # Soft and hard. A worker raises its soft limit on memory by each thread's stack.
        wanted = {
            resource.RLIMIT_DATA: (self.memory_bytes, self.memory_bytes + threads.ALL_STACKS_BYTES),
            resource.RLIMIT_FSIZE: (limits.MAX_FILE_BYTES, limits.MAX_FILE_BYTES),
            resource.RLIMIT_NOFILE: (limits.MAX_OPEN_FILES, limits.MAX_OPEN_FILES),
            resource.RLIMIT_CORE: (0, 0),
        }
        self.limits = {
            kind: (_within_inherited(kind, soft), _within_inherited(kind, hard))
            for kind, (soft, hard) in wanted.items()
        }
        self.rules = filesystem.landlock_rules(self.version, self.readable, self.scratch) if self.version else None
        try:
            yield
        finally:
            if self.rules is not None:
                os.close(self.rules)

    def apply(self) -> None:
        if self.rules is not None:
            filesystem.restrict(self.rules)
        else:
            filesystem.become_unprivileged(self.readable[0], self.scratch, self.empty)
        for kind, pair in self.limits.items():
            resource.setrlimit(kind, pair)
        os.chdir(self.scratch)
        os.umask(0o077)
        libc.call("capset", struct.pack("Ii", _CAPABILITIES_V3, 0), bytes(24))
        libc.call("prctl", _DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        if os.getppid() != self.server:
            os._exit(1)
        seccomp.install(self.program)

    def prove(self) -> None:
        """Raises OSError unless each forbidden act is refused, and Python's library can be read."""
        acts: dict[str, Callable[[], object]] = {
            "read files outside its folder": lambda: os.open(self.canary, os.O_RDONLY),
            "write outside its folder": lambda: os.open(self.canary + "-written", os.O_CREAT | os.O_WRONLY),
            "open a socket": _socket.socket,
            "signal the grader": lambda: os.kill(self.server, 0),
            "start a process": lambda: os.fork() or os._exit(0),
        }
        for path in self.files:
            acts[f"read {path} (close its folder with `chmod o-rwx`)"] = partial(os.open, path, os.O_RDONLY)
        for act, attempt in acts.items():
            try:
                attempt()
            except OSError:
                continue
            raise OSError(f"student code could {act}")
        for library in (os.__file__, numpy.__file__):
            try:
                os.close(os.open(library, os.O_RDONLY))
            except (PermissionError, FileNotFoundError):
                raise OSError(f"student code could not read {library}; install Python where all users can") from None
