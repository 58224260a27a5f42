"""Work on threads, which is enough since the real work is in other processes."""

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Generic, Protocol, TypeVar


class Closable(Protocol):
    def close(self) -> None: ...


# Called with how much is done, and how much there is.
Progress = Callable[[int, int], None]
T = TypeVar("T")
R = TypeVar("R")
C = TypeVar("C", bound=Closable)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[T], R], items: Sequence[T], jobs: int) -> list[R]:
    """The results in order. An error cancels whatever has not begun."""
    if min(jobs, len(items)) <= 1:
        return list(map(function, items))
    from concurrent.futures import ThreadPoolExecutor  # importing it takes a tenth as long as one submission

    pool, was_interrupted = ThreadPoolExecutor(jobs), False
    try:
        return list(pool.map(function, items))
    except KeyboardInterrupt:
        was_interrupted = True  # Ctrl-C must not wait for a slow student
        raise
    finally:
        pool.shutdown(wait=not was_interrupted, cancel_futures=True)


def map_with_progress(
    function: Callable[[T, Callable[[int], None]], R], items: Sequence[T], jobs: int, progress: Progress | None
) -> list[R]:
    """The function is also given a way to say what percentage of its item it has done."""
    percentages: dict[int, int] = {}

    def do(index: int) -> R:
        def told(percent: int) -> None:
            percentages[index] = percent
            if progress:
                progress(sum(list(percentages.values())), 100 * len(items))

        result = function(items[index], told)
        percentages[index] = 100
        return result

    return parallel_map(do, range(len(items)), jobs)


class Lender(Generic[C]):
    """Keeps things that are slow to start, and lends each to one thread at a time."""

    def __init__(self, most_idle: float = float("inf")) -> None:
        self._most_idle = most_idle
        self._idle: list[tuple[Hashable, C]] = []
        self._lock = Lock()

    @contextmanager
    def lend(self, make: Callable[[], C], key: Hashable = None) -> Iterator[C]:
        """An idle one with that key, or else a new one."""
        thing = self.take(key) or make()
        try:
            yield thing
        finally:
            self.keep(thing, key)

    def take(self, key: Hashable) -> C | None:
        """An idle one with that key, which is then the caller's own."""
        with self._lock:
            found = next((each for each in reversed(self._idle) if each[0] == key), None)
            if found:
                self._idle.remove(found)
        return found[1] if found else None

    def keep(self, thing: C, key: Hashable = None) -> None:
        with self._lock:
            self._idle.append((key, thing))
            if len(self._idle) <= self._most_idle:
                return
            # A second one of some key goes first. Otherwise the latest does, since keys come round in turn.
            keys = [key for key, _ in self._idle]
            _, thing = self._idle.pop(max(range(len(keys)), key=lambda index: (keys[index] in keys[:index], index)))
        thing.close()

    def close(self) -> None:
        """Closes the idle ones now, and each that is on loan when it comes back."""
        with self._lock:
            idle, self._idle, self._most_idle = self._idle, [], 0
        for _, thing in idle:
            thing.close()
