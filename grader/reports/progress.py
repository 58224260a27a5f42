import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock
from typing import Any

# A shorter run shows nothing.
QUIET_SECONDS = 0.5


@contextmanager
def progress_bar(label: str, *, with_count: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call, from any thread, with how much is done and how much there is. For terminals only."""
    started, lock, bars = time.monotonic(), Lock(), list[Any]()

    def update(done: int, total: int) -> None:
        with lock:
            if not bars and done < total and time.monotonic() - started > QUIET_SECONDS and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import MofNCompleteColumn, Progress

                columns = (*Progress.get_default_columns(), *([MofNCompleteColumn()] if with_count else []))
                bars.append(stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True)))
                bars[0].add_task(label)
            for bar in bars:
                bar.update(0, completed=done, total=total)

    with ExitStack() as stack:
        yield update
