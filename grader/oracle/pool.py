"""Oracles that are kept between submissions and shared by all jobs, so that each is started about once."""

from pathlib import Path
from threading import Lock
from typing import NamedTuple

from grader.course.loading import Exercise
from grader.oracle.client import Oracle

# Each holds a reference and NumPy, about 50 MB. Every job may hold one more.
MAX_IDLE = 32


class _Key(NamedTuple):
    spec: Path
    hashes: tuple[str, ...]
    # Such an oracle serves every submission; any other only shrinks, and may never be started.
    has_checker: bool


_lock = Lock()
_idle: list[tuple[_Key, Oracle]] = []
_borrowers: set["Borrower"] = set()


class Borrower:
    """One job's use of the pool. It holds one oracle at a time, and the last to close ends them all."""

    def __init__(self) -> None:
        self._held: tuple[_Key, Oracle] | None = None

    def oracle(self, exercise: Exercise) -> Oracle | None:
        """It is this job's alone until it asks for another."""
        if exercise.spec is None:
            return None
        key = _Key(exercise.spec, (exercise.suite_hash, *exercise.sources.values()), exercise.suite.has_checker)
        if self._held and self._held[0] == key:
            return self._held[1]
        with _lock:
            _borrowers.add(self)
            wanted = next((each for each in _idle if each[0] == key), None)
            if wanted:
                _idle.remove(wanted)
            self._give_back()
            self._held = wanted or (key, Oracle(exercise.spec))
        return self._held[1]

    def _give_back(self) -> None:
        held, self._held = self._held, None
        if held is None:
            return
        _idle.append(held)
        if len(_idle) > MAX_IDLE:
            _idle.pop(_least_needed())[1].close()

    def close(self) -> None:
        with _lock:
            self._give_back()
            _borrowers.discard(self)
            while _idle and not _borrowers:
                _idle.pop()[1].close()


def _least_needed() -> int:
    """A problem's second oracle, else one with no checker, else the latest, since problems come round in turn."""
    keys = [key for key, _ in _idle]
    return max(range(len(keys)), key=lambda index: (keys[index] in keys[:index], not keys[index].has_checker, index))
