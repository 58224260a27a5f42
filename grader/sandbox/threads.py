"""Makes threads work in a confined worker as they do anywhere else."""

import _multiprocessing  # type: ignore[import-not-found]
import os
import resource
import threading
from contextlib import suppress
from typing import Any

from grader.sandbox import limits

# With a guard page, and the first block of Python's own frames.
_EXTRA_BYTES = 2**16
ALL_STACKS_BYTES = (limits.MAX_THREADS + 8) * (limits.STACK_BYTES + _EXTRA_BYTES)


def prepare() -> None:
    """Called once, in the fork server."""
    # joblib, and so scikit-learn's n_jobs, then does its work in this process.
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
    _multiprocessing.SemLock = LocalSemaphore
    threading.stack_size(limits.STACK_BYTES)
    _exempt_stacks()


def _exempt_stacks() -> None:
    """The kernel counts a whole stack as memory, though little of it is used. The meter counts what is."""
    start, granted = threading.Thread.start, 0

    def start_with_room(thread: threading.Thread) -> None:
        nonlocal granted
        size = threading.stack_size()  # asking resets it
        threading.stack_size(size)
        needed = threading.active_count() * ((size or limits.STACK_BYTES) + _EXTRA_BYTES)
        if needed > granted:
            more, granted = needed - granted, needed
            soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_DATA, (min(soft + more, hard), hard))
        start(thread)

    threading.Thread.start = start_with_room  # type: ignore[method-assign,assignment]


class LocalSemaphore:
    """Stands in for multiprocessing's semaphore, which lives in /dev/shm. A worker has only threads to share it."""

    SEM_VALUE_MAX = 2**31 - 1
    _RECURSIVE = 0

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind, self.maxvalue, self.name, self.handle = kind, maxvalue, None, 0
        self._value, self._held, self._owner = value, 0, 0
        self._changed = threading.Condition()

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self._changed:
            if not (self.kind == self._RECURSIVE and self._is_mine()):
                if not self._changed.wait_for(lambda: self._value > 0, timeout if block else 0):
                    return False
                self._value -= 1
            self._held, self._owner = self._held + 1, threading.get_ident()
            return True

    def release(self) -> None:
        with self._changed:
            if self.kind == self._RECURSIVE and not self._is_mine():
                raise AssertionError("the lock is not held by this thread")
            if self._value >= self.maxvalue:
                raise ValueError("released more often than it was acquired")
            self._held -= 1
            if self.kind != self._RECURSIVE or not self._held:
                self._value += 1
                self._changed.notify()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *error: Any) -> None:
        self.release()

    # multiprocessing.synchronize calls these.

    def _is_mine(self) -> bool:
        return self._held > 0 and self._owner == threading.get_ident()

    def _count(self) -> int:
        return self._held

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return self._value == 0
