"""Measures a worker from outside. Time is CPU time plus time asleep, so a busy machine costs nothing."""

import os
import time

MAX_THREADS = 256
MAX_SCRATCH_BYTES = 256 * 2**20
MAX_SCRATCH_FILES = 20_000
# What the interpreter and NumPy hold before student code runs.
BASE_MEMORY_MB = 100
# One second of a worker's time for so many on the wall, however starved it seems to be.
WALL_FACTOR = 100


class Meter:
    def __init__(self, pid: int, scratch: str, memory_mb: int) -> None:
        self.pid, self.scratch, self.memory_mb = pid, scratch, memory_mb
        self.seconds = 0.0
        # What the worker has used too much of, if anything.
        self.excess = ""
        self._cpu, self._read_at = 0.0, time.monotonic()

    def read(self, *, quiet: bool, most: float) -> None:
        """`quiet` says that the worker has sent nothing since the last reading, `most` seconds ago by plan."""
        now = time.monotonic()
        wall, self._read_at = now - self._read_at, now
        try:
            with open(f"/proc/{self.pid}/stat", "rb") as file:
                fields = file.read().rpartition(b") ")[2].split()
        except OSError:  # not Linux
            self.seconds += wall
            return
        cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        used, self._cpu = cpu - self._cpu, cpu
        asleep = quiet and fields[0] not in b"RD" and not self._has_running_thread(int(fields[17]))
        self.seconds += max(used, min(wall, 2 * most) * asleep, min(wall, 10) / WALL_FACTOR)
        if int(fields[21]) * os.sysconf("SC_PAGE_SIZE") > (self.memory_mb + BASE_MEMORY_MB) * 2**20:
            self.excess = f"used more than {self.memory_mb} MB of memory"
        elif int(fields[17]) > MAX_THREADS:
            self.excess = f"started more than {MAX_THREADS} threads"
        elif not self._scratch_fits():
            self.excess = f"wrote more than {MAX_SCRATCH_BYTES >> 20} MB or {MAX_SCRATCH_FILES:,} files"

    def _has_running_thread(self, threads: int) -> bool:
        if not 1 < threads <= MAX_THREADS:
            return False
        try:
            for thread in os.listdir(f"/proc/{self.pid}/task"):
                with open(f"/proc/{self.pid}/task/{thread}/stat", "rb") as file:
                    if file.read().rpartition(b") ")[2][:1] == b"R":
                        return True
        except OSError:
            return True  # one has just ended
        return False

    def _scratch_fits(self) -> bool:
        folders, size, count = [self.scratch], 0, 0
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                        if size > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES:
                            return False
                        folders += [entry.path] * entry.is_dir(follow_symlinks=False)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:  # a folder made unreadable, or nested past all reason
                return False
        return True
