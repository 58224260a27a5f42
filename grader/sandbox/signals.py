"""Which signals a worker can bring on itself. It may send itself no other, so any other came from outside."""

import signal

_FAULTS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGTRAP", "SIGSYS", "SIGPIPE", "SIGXFSZ")
_ASKED_FOR = ("SIGALRM", "SIGVTALRM", "SIGPROF", "SIGUSR1", "SIGUSR2")
OWN = frozenset(int(getattr(signal, name)) for name in _FAULTS + _ASKED_FOR if hasattr(signal, name))

# Makes a worker write its stack and end. Windows has no such signal.
SHOW_STACK: int | None = getattr(signal, "SIGVTALRM", None)


def name_of(number: int) -> str:
    return signal.strsignal(number) or f"signal {number}"
