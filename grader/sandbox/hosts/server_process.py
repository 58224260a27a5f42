"""The fork server's process, which may be killed or suspended at any time.

Every run waits for it to start, so it is started without `socket` and `subprocess`, which take 5 ms to import.
"""

import _socket
import os
import select
import signal
from contextlib import suppress

from grader.sandbox.host import HostFault
from grader.system import folders
from grader.system.launch import command_for, environment_with


class ServerProcess:
    def __init__(self) -> None:
        self.home = folders.unused_temporary_path()
        self.control, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        command = command_for("grader.sandbox.server")
        environment = environment_with({"GRADE_HOME": self.home, "TMPDIR": os.path.dirname(self.home)})
        silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
        try:
            streams = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), 0), *silence]
            self.pid = os.posix_spawn(command[0], command, environment, file_actions=streams)
        finally:
            theirs.close()
        self._events = select.poll()
        self._events.register(self.control, select.POLLIN)

    def exchange(self, request: bytes, descriptors: tuple[int, ...]) -> bytes:
        """The reply, or nothing if the server has gone."""
        import socket

        with suppress(OSError):  # a server that has given up has left its reason behind
            socket.send_fds(self.control, [request], descriptors)  # type: ignore[arg-type]
        if not self._wait():
            raise HostFault("the sandbox's server was suspended from outside")
        for _ in range(2):  # the first read reports, once, that our request went unread
            with suppress(ConnectionResetError):
                return self.control.recv(1 << 16)
        return b""

    def _wait(self) -> bool:
        """Waits for the server to speak or end. One that stays suspended is killed, and the answer is then False."""
        suspended_for = 0
        while not self._events.poll(1000):
            from grader.sandbox.meter import SUSPENDED_SECONDS, status_of

            status = status_of(self.pid)
            suspended_for = suspended_for + 1 if status and status.suspended else 0
            if suspended_for >= SUSPENDED_SECONDS:
                os.kill(self.pid, signal.SIGKILL)
                return False
        return True

    def close(self) -> None:
        """The server ends its worker and removes its folder, unless it was killed."""
        from threading import Thread

        with suppress(OSError):
            self.control.shutdown(_socket.SHUT_WR)
            while not self._has_ended() and self._wait() and self.control.recv(1 << 16):
                pass
        self.control.close()
        if os.path.lexists(self.home):
            self._reap()
            folders.remove(self.home)
        else:  # it has done all but give back its memory, which takes milliseconds
            Thread(target=self._reap, daemon=True).start()

    def _has_ended(self) -> bool:
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def _reap(self) -> None:
        with suppress(ChildProcessError):  # a program that uses the API may have its children reaped for it
            os.waitpid(self.pid, 0)
