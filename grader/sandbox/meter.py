"""Measures a worker from outside. Time is CPU time plus time asleep, so a busy machine costs nothing."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, NamedTuple

from grader.sandbox import limits
from grader.sandbox.host import SHORTAGE_ERRORS, HostFault
from grader.sandbox.shortage import disk_is_short
from grader.sandbox.stops import StopKind

# How long a process may stay suspended before we give it up.
SUSPENDED_SECONDS = 3


class Status(NamedTuple):
    """What Linux says of a process or thread."""

    state: bytes
    cpu_seconds: float
    threads: int
    resident_bytes: int

    @property
    def suspended(self) -> bool:
        return self.state in b"Tt"


def status_of(pid: int | str) -> Status | None:
    """None if it has gone, or this is not Linux."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            fields = file.read().rpartition(b") ")[2].split()
    except OSError as error:
        if error.errno in SHORTAGE_ERRORS:
            raise
        return None
    cpu_seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return Status(fields[0], cpu_seconds, int(fields[17]), int(fields[21]) * os.sysconf("SC_PAGE_SIZE"))


class Meter:
    """For Linux. `portable_meter.py` has the one for other systems."""

    # One second of a worker's time for so many on the wall, however starved it seems to be.
    wall_factor: ClassVar[int] = 100
    # What listing a folder raises if the worker has just removed it.
    vanished: ClassVar[tuple[type[OSError], ...]] = (FileNotFoundError, NotADirectoryError)

    def __init__(self, pid: int, scratch: str, memory_mb: int, *, is_importing: bool = False) -> None:
        """`is_importing` says that the worker has yet to load its libraries, for which `memory_mb` has no room."""
        self.pid, self.scratch, self.memory_mb, self._is_importing = pid, scratch, memory_mb, is_importing
        self.seconds = 0.0
        # What the worker has used too much of, if anything.
        self.excess: StopKind | None = None
        self.disk_was_short = False
        self._cpu = self._suspended_for = 0.0
        self._read_at = time.monotonic()

    def restart(self) -> None:
        """The student's code is about to run. The time and memory that libraries have taken are not theirs."""
        self.seconds = 0
        if self._is_importing and (status := self._status()):
            self.memory_mb += max((status.resident_bytes >> 20) - limits.BASE_MEMORY_MB, 0)
        self._is_importing = False

    def read(self, *, quiet: bool, most: float) -> None:
        """`quiet` says that the worker has sent nothing since the last reading, `most` seconds ago by plan."""
        now = time.monotonic()
        wall, self._read_at = now - self._read_at, now
        status = self._status()
        if status is None:
            self.seconds += wall
            return
        used, self._cpu = status.cpu_seconds - self._cpu, status.cpu_seconds
        waited = min(wall, 2 * most)
        if status.suspended and quiet and not used:
            self._suspended_for += waited
            if self._suspended_for > SUSPENDED_SECONDS:
                raise HostFault("the worker was suspended from outside")
            return
        self._suspended_for = 0
        self.seconds += max(used, self._slept(status, waited, quiet=quiet), min(wall, 10) / self.wall_factor)
        self.excess = self._excess(status)

    def _status(self) -> Status | None:
        return status_of(self.pid)

    def _slept(self, status: Status, waited: float, *, quiet: bool) -> float:
        """The seconds of sleep to charge at this reading."""
        return waited if quiet and self._is_asleep(status) else 0

    def _is_asleep(self, status: Status) -> bool:
        if status.state in b"RDTt":
            return False
        if not 1 < status.threads <= limits.MAX_THREADS + 1:
            return True
        try:
            threads = os.listdir(f"/proc/{self.pid}/task")
        except OSError:
            return False
        statuses = (status_of(f"{self.pid}/task/{thread}") for thread in threads)
        return all(each and each.state not in b"Rt" for each in statuses)

    def _excess(self, status: Status) -> StopKind | None:
        if not self._is_importing and status.resident_bytes > (self.memory_mb + limits.BASE_MEMORY_MB) * 2**20:
            return StopKind.MEMORY
        if status.threads > limits.MAX_THREADS + 1:
            return StopKind.THREADS
        return None if self._scratch_fits() else StopKind.DISK

    def _scratch_fits(self) -> bool:
        size = count = 0
        try:
            for file_size in self._file_sizes():
                size, count = size + file_size, count + 1
                if size > limits.MAX_SCRATCH_BYTES or count > limits.MAX_SCRATCH_FILES:
                    return False
        except OSError as error:
            if error.errno in SHORTAGE_ERRORS:
                raise
            return False  # a folder made unreadable, or nested past all reason
        with suppress(FileNotFoundError):
            self.disk_was_short |= disk_is_short(self.scratch, used_bytes=size, used_files=count)
        return True

    def _file_sizes(self) -> Iterator[int]:
        folders = [self.scratch]
        while folders:
            with suppress(*self.vanished), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    yield entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        # A temporary file has no name, but takes room for as long as it is open.
        nameless = {}
        with suppress(OSError), os.scandir(f"/proc/{self.pid}/fd") as descriptors:
            for descriptor in descriptors:
                if (file := descriptor.stat()).st_nlink == 0:
                    nameless[file.st_ino] = file.st_size
        yield from nameless.values()
