"""The sandbox on Linux: a fork server confines each worker.

The server starts before msgspec is imported, so modules that need msgspec are imported where they are used.
"""

import os
import select
import socket
import subprocess
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from grader.sandbox.host import Host, HostFault, Worker, unavailable
from grader.system import folders
from grader.system.launch import launch

if TYPE_CHECKING:
    from grader.sandbox.control import Ended, Spawn, Spawned, Stop


class ForkingHost(Host):
    confined = preloads = True
    _server: "_Server | None" = None

    def warm_up(self) -> None:
        if sys.platform == "linux" and not self._server:
            with suppress(OSError):  # `spawn` tries again, and reports it
                self._server = _Server(folders.unused_temporary_path())

    def spawn(self, request: "Spawn") -> Worker:
        from grader.sandbox.control import Spawned

        if sys.platform != "linux":
            raise unavailable("the sandbox needs Linux")
        self._server = self._server or _Server(folders.unused_temporary_path())
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                spawned = self.ask(request, theirs.fileno())
            except BaseException:
                ours.close()
                raise
        assert isinstance(spawned, Spawned)
        return _ForkedWorker(self, ours, spawned, request.memory_mb)

    def ask(self, request: "Spawn | Stop", *descriptors: int) -> "Spawned | Ended":
        """The server's answer. If it has none, it is closed, and the next worker gets a new one."""
        from grader.sandbox import control

        try:
            reply = self._server.exchange(control.encode(request), descriptors) if self._server else b""
            if not reply:
                raise HostFault("the sandbox's server was ended from outside, or ran out of memory or CPU time")
            answer: control.Spawned | control.Ended | control.Failed = control.decode_answer(reply)
            if isinstance(answer, control.Failed):
                if answer.lasting:
                    raise unavailable(answer.reason)
                raise HostFault(f"the sandbox could not start a worker: {answer.reason}")
        except BaseException:
            self.close()
            raise
        return answer

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()


class _Server:
    """The fork server's process, which may be killed or suspended at any time."""

    def __init__(self, home: str) -> None:
        self.home = home
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            environment, nowhere = {"GRADE_HOME": home, "TMPDIR": os.path.dirname(home)}, subprocess.DEVNULL
            self.process = launch(
                "grader.sandbox.server", environment=environment, stdin=theirs, stdout=nowhere, stderr=nowhere
            )
        self._events = select.poll()
        self._events.register(self.control, select.POLLIN)

    def exchange(self, request: bytes, descriptors: tuple[int, ...]) -> bytes:
        """The reply, or nothing if the server has gone."""
        with suppress(OSError):  # a server that has given up has left its reason behind
            socket.send_fds(self.control, [request], descriptors)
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

            status = status_of(self.process.pid)
            suspended_for = suspended_for + 1 if status and status.suspended else 0
            if suspended_for >= SUSPENDED_SECONDS:
                self.process.kill()
                self.process.wait()
                return False
        return True

    def close(self) -> None:
        """The server ends its worker and removes its folder, unless it was killed."""
        with self.control, suppress(OSError):
            self.control.shutdown(socket.SHUT_WR)
            while self.process.poll() is None and self._wait() and self.control.recv(1 << 16):
                pass
        self.process.wait()
        folders.remove(self.home)


class _ForkedWorker(Worker):
    def __init__(self, host: ForkingHost, channel: socket.socket, spawned: "Spawned", memory_mb: int) -> None:
        from grader.sandbox.meter import Meter

        self.host, self.channel, self.pid, self.scratch = host, channel, spawned.pid, os.fsdecode(spawned.scratch)
        self.meter = Meter(self.pid, self.scratch, memory_mb + spawned.libraries_mb)
        self.unsent = memoryview(b"")
        self.events = select.poll()
        channel.setblocking(False)

    def send(self, data: bytes) -> None:
        self.unsent = memoryview(bytes(self.unsent) + data if self.unsent else data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            if self.unsent:
                with suppress(BlockingIOError):
                    self.unsent = self.unsent[self.channel.send(self.unsent) :]
        except OSError:
            self.unsent = memoryview(b"")
        self.events.register(self.channel, select.POLLIN | select.POLLOUT if self.unsent else select.POLLIN)
        self.events.poll(seconds * 1000)
        try:
            return self.channel.recv(1 << 18)
        except BlockingIOError:
            return None
        except OSError:
            return b""

    def has_ended(self) -> bool:
        from grader.sandbox.meter import status_of

        status = status_of(self.pid)
        return status is None or (status.state in b"ZX" and status.threads <= 1)

    def stop(self) -> "Ended":
        from grader.sandbox.control import Ended, Stop

        with self.channel:
            ended = self.host.ask(Stop())
        assert isinstance(ended, Ended)
        return ended
