"""Spreads work on the reference over every core, where that is safe. The results are the same as on one."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from grader.reference.reference import Reference
from grader.reference.solutions import other_solutions
from grader.system.parallel import cores

T = TypeVar("T")
R = TypeVar("R")
# The work of the call that is under way. A fork inherits it, so it need not be pickled.
_work: list[Callable[[int], Any]] = []


def forked_map(reference: Reference, function: Callable[[T], R], items: Sequence[T], *, chunk: int = 1) -> Iterator[R]:
    """The results in order. Whatever a fork fails to do is done here, where its error can be reported."""
    # Each fork would otherwise load these for itself.
    reference.jittered, reference.unrounded, reference.resorted, reference.renumbered, other_solutions(reference)
    _ = reference.tie_pushed
    done, processes = 0, min(cores(), len(items) // chunk)
    # A fork can crash macOS's linear algebra, and Windows has none.
    if sys.platform == "linux" and processes > 1 and not reference.source.workspace.is_in_use():
        for result in _in_forks(reference, function, items, processes, chunk):
            done += 1
            yield result
    yield from map(function, items[done:])


def _in_forks(
    reference: Reference, function: Callable[[T], R], items: Sequence[T], processes: int, chunk: int
) -> Iterator[R]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    workspace = reference.source.workspace
    known = set(workspace.dependencies)

    def work(index: int) -> Any:
        result = function(items[index])
        if workspace.has_written or not known.issuperset(workspace.dependencies):
            raise RuntimeError("the reference has used a file, which forks cannot share safely")
        return result

    _work[:] = [work]
    try:
        with ProcessPoolExecutor(processes, get_context("fork")) as pool:
            yield from pool.map(_do, range(len(items)), chunksize=chunk)
    except Exception:
        reference.last_input.forget()


def _do(index: int) -> Any:
    return _work[0](index)
