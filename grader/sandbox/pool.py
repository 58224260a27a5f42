"""Hosts for any number of threads, kept by the libraries that they have loaded.

A worker is forked from a host that has just what its submission imports, so no result depends on a classmate's imports.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Semaphore

from grader.sandbox.host import Host
from grader.sandbox.libraries import Libraries
from grader.system.parallel import Lender, cores


class HostPool:
    def __init__(self, first: Host) -> None:
        """Further hosts are of the same kind as the first."""
        self.kind = type(first)
        # One with a large library holds up to 300 MB.
        self._hosts = Lender[Host](8 + 3 * cores())
        self._hosts.keep(first, ())
        self._turns: dict[Libraries, Semaphore] = {}

    @contextmanager
    def lend(self, libraries: Libraries) -> Iterator[Host]:
        """Waits its turn rather than have the same libraries imported more often than there are cores."""
        turn = self._turns.setdefault(libraries, Semaphore(cores())) if libraries else nullcontext()
        with turn, self._hosts.lend(self._unused, libraries) as host:
            yield host

    def _unused(self) -> Host:
        """One that has loaded no library yet."""
        return self._hosts.take(()) or self.kind()

    def close(self) -> None:
        self._hosts.close()
