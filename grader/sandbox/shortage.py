"""What the computer cannot give a worker in full, of all that the limits promise."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache

from grader.sandbox import limits

# The address space that loaded libraries take, beyond their data.
_LIBRARY_BYTES = 2**30


class Resource(Enum):
    MEMORY = "memory (see `ulimit -d` and `ulimit -v`)"
    STACK = "stack (see `ulimit -s`)"
    DISK = "disk space or inodes (free some, or set TMPDIR to another disk)"
    FILE_SIZE = "max_values in a file (see `ulimit -f`)"
    OPEN_FILES = "open files (see `ulimit -n`)"
    THREADS = "processes or threads (see `ulimit -u`, or a container's limit on them)"


def shortages(folder: str, memory_mb: int) -> list[Resource]:
    """`folder` is where scratch folders are made."""
    found = [Resource.DISK] if disk_is_short(folder) else []
    if sys.platform == "linux":
        found += limited_resources(memory_mb)
        if _threads_are_short():
            found.append(Resource.THREADS)
    return found


def disk_is_short(folder: str, *, used_bytes: int = 0, used_files: int = 0) -> bool:
    """Whether a worker that has used so much could not go on to fill its scratch folder."""
    if not hasattr(os, "statvfs"):
        import shutil

        return shutil.disk_usage(folder).free + used_bytes < limits.MAX_SCRATCH_BYTES
    disk = os.statvfs(folder)
    # A file system that has no fixed number of blocks or inodes reports none.
    few_bytes = disk.f_blocks > 0 and disk.f_bavail * disk.f_frsize + used_bytes < limits.MAX_SCRATCH_BYTES
    return few_bytes or (disk.f_files > 0 and disk.f_favail + used_files < limits.MAX_SCRATCH_FILES)


def limited_resources(memory_mb: int) -> list[Resource]:
    """Those for which this process has inherited a lower limit than a worker is promised."""
    import resource

    data = (limits.BASE_MEMORY_MB + memory_mb) * 2**20 + limits.MAX_THREADS * limits.STACK_BYTES
    needs = [
        (Resource.MEMORY, resource.RLIMIT_DATA, data),
        (Resource.MEMORY, resource.RLIMIT_AS, data + _LIBRARY_BYTES),
        (Resource.STACK, resource.RLIMIT_STACK, limits.STACK_BYTES),
        (Resource.FILE_SIZE, resource.RLIMIT_FSIZE, limits.MAX_FILE_BYTES),
        (Resource.OPEN_FILES, resource.RLIMIT_NOFILE, limits.MAX_OPEN_FILES),
    ]
    return [name for name, kind, need in needs if 0 <= resource.getrlimit(kind)[0] < need]


def _threads_are_short() -> bool:
    import resource

    for group in _limited_groups():
        with suppress(OSError, ValueError):
            if int(_read(f"{group}/pids.max")) - int(_read(f"{group}/pids.current")) <= limits.MAX_THREADS:
                return True
    most = resource.getrlimit(resource.RLIMIT_NPROC)[0]
    # Counting is slow, and nobody comes near the usual limit of many thousands.
    return 0 <= most < 10_000 and most - sum(_own_thread_counts()) <= limits.MAX_THREADS


def _own_thread_counts() -> Iterator[int]:
    for pid in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError):
            if os.stat(f"/proc/{pid}").st_uid == os.getuid():
                yield len(os.listdir(f"/proc/{pid}/task"))


@cache
def _limited_groups() -> list[str]:
    """The folders of the control groups above this process that limit its number of tasks."""
    groups = []
    for line in _read("/proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers in ("", "pids"):
            parts = name.split("/")
            groups += ["/".join(["/sys/fs/cgroup", controllers, *parts[:end]]) for end in range(1, len(parts) + 1)]
    return [group for group in groups if _read(f"{group}/pids.max").isdecimal()]


def _read(path: str) -> str:
    """Nothing, if this system has no such file."""
    with suppress(OSError), open(path) as file:
        return file.read().strip()
    return ""
