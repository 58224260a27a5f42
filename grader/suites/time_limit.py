import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grader.source.rewriting import Endless


def _expired(*details: Any) -> None:
    raise Endless


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises Endless in code that uses more CPU time than that, where the system has such a timer."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    if signal.getsignal(signal.SIGPROF) is not _expired:
        signal.signal(signal.SIGPROF, _expired)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
