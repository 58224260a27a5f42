"""Makes threads work in a confined worker as they do anywhere else.

The fork server does not import `threading`, since that would add work to every fork.
"""

import _multiprocessing  # type: ignore[import-not-found]
import _thread
import os
import resource
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from grader.sandbox import limits

# With a guard page, and the first block of Python's own frames.
_EXTRA_BYTES = 2**16
ALL_STACKS_BYTES = (limits.MAX_THREADS + 8) * (limits.STACK_BYTES + _EXTRA_BYTES)
# By how much this worker has raised its limit on memory, for stacks.
_granted_bytes = 0


def prepare() -> None:
    """Called once, in the fork server."""
    # joblib, and so scikit-learn's n_jobs, then does its work in this process.
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
    _multiprocessing.SemLock = LocalSemaphore
    _thread.stack_size(limits.STACK_BYTES)
    starters = [getattr(_thread, name, None) for name in ("start_new_thread", "start_joinable_thread")]
    # `threading` keeps these under names of its own, if NumPy has already imported it.
    for module in filter(None, (_thread, sys.modules.get("threading"))):
        for name, value in list(vars(module).items()):
            if value is not None and any(value is each for each in starters):
                setattr(module, name, partial(_start_with_room, value))


def _start_with_room(start: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """The kernel counts a whole stack as memory, though little of it is used, so the limit is raised to match."""
    global _granted_bytes
    size = _thread.stack_size()  # asking resets it
    _thread.stack_size(size)
    needed = (_thread._count() + 1) * ((size or limits.STACK_BYTES) + _EXTRA_BYTES)
    if needed > _granted_bytes:
        more, _granted_bytes = needed - _granted_bytes, needed
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (min(soft + more, hard), hard))
    return start(*arguments, **options)


class LocalSemaphore:
    """Stands in for multiprocessing's semaphore, which lives in /dev/shm. A worker has only threads to share it."""

    SEM_VALUE_MAX = 2**31 - 1
    _RECURSIVE = 0

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        import threading

        self.kind, self.maxvalue, self.name, self.handle = kind, maxvalue, None, 0
        self._value, self._held, self._owner = value, 0, 0
        self._changed = threading.Condition()

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self._changed:
            if not (self.kind == self._RECURSIVE and self._is_mine()):
                if not self._changed.wait_for(lambda: self._value > 0, timeout if block else 0):
                    return False
                self._value -= 1
            self._held, self._owner = self._held + 1, _thread.get_ident()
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
        return self._held > 0 and self._owner == _thread.get_ident()

    def _count(self) -> int:
        return self._held

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return self._value == 0
