"""Which signals a worker can bring on itself. It may send itself no other, so any other came from outside."""

import errno
import os
import signal
from collections.abc import Callable
from types import ModuleType

_FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGTRAP", "SIGSYS", "SIGPIPE", "SIGXFSZ")
_ASKED_FOR = ("SIGALRM", "SIGVTALRM", "SIGPROF", "SIGUSR1", "SIGUSR2")
OWN = frozenset(int(getattr(signal, name)) for name in _FAULTS + _ASKED_FOR if hasattr(signal, name))

# Makes a worker write its stack and end. Windows has no such signal.
SHOW_STACK: int | None = getattr(signal, "SIGVTALRM", None)


def name_of(number: int) -> str:
    return signal.strsignal(number) or f"signal {number}"


def refuse_others_to_self() -> None:
    """Does for an unconfined worker's plain Python what the sandbox's filter does."""
    own_pid = os.getpid()
    _guard(os, "kill", lambda pid, _: pid in (0, own_pid, -own_pid))
    _guard(os, "killpg", lambda group, _: group in (0, own_pid))
    _guard(signal, "raise_signal", lambda _: True)
    _guard(signal, "pthread_kill", lambda _thread, _: True)


def _guard(module: ModuleType, name: str, is_to_self: Callable[..., bool]) -> None:
    """Wraps a function whose last argument is a signal, if this system has it."""
    if not (send := getattr(module, name, None)):
        return

    def guarded(*arguments: int) -> None:
        if is_to_self(*arguments) and arguments[-1] not in (0, *OWN):
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
        send(*arguments)

    setattr(module, name, guarded)
