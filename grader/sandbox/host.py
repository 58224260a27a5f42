"""A host spawns workers, and each worker it gives can be metered and stopped. `hosts/` has one file for each kind.

This module is imported first and kept light, so that a fork server can load NumPy while we load the rest.
"""

import errno
import os
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar

from grader.errors import GradeError
from grader.sandbox import signals

if TYPE_CHECKING:
    from grader.sandbox.control import Ended, Spawn
    from grader.sandbox.meter import Meter

# The errors with which a system says that it has run short of something.
SHORTAGE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE)


class Unavailable(GradeError):
    """Nothing can be graded, so the whole run stops."""


class HostFault(GradeError):
    """The computer, not the student's code, spoilt an attempt at grading."""


def unavailable(reason: str) -> Unavailable:
    return Unavailable(
        f"student code cannot be confined here: {reason}.\n"
        "To run code that you trust, such as your own, without confinement, add --no-sandbox."
    )


class Worker(ABC):
    """A running worker, as its host presents it."""

    pid: int
    scratch: str
    meter: "Meter"
    # Whether it might leave a file for a later worker to read, though student code is meant to be confined.
    may_leak = False

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Never waits for the worker to read."""

    @abstractmethod
    def receive(self, seconds: float) -> bytes | None:
        """Some bytes; none at the end of the stream; or None if nothing came in time."""

    @abstractmethod
    def has_ended(self) -> bool: ...

    @abstractmethod
    def stop(self) -> "Ended":
        """Ends the worker and removes its folder."""

    def ask_for_stack(self) -> None:
        """Has the worker write its stack and end, where the system allows."""
        if signals.SHOW_STACK:
            with suppress(OSError):
                os.kill(self.pid, signals.SHOW_STACK)


class Host:
    """Runs one worker at a time."""

    # Whether its workers are kept from files, processes and the network.
    confined: ClassVar[bool]
    # Whether it imports a request's libraries once for all its workers. They then stay loaded.
    preloads: ClassVar[bool] = False

    def warm_up(self) -> None:
        """Starts whatever is slow to start, without waiting for it."""

    def spawn(self, request: "Spawn") -> Worker:
        """Raises HostFault if the computer cannot start one just now, and Unavailable if it never can."""
        raise NotImplementedError

    def close(self) -> None:
        """Leaves no process or folder. The host can be used again."""
