"""The sandbox on Linux: a fork server confines each worker.

The server is started before anything slow is imported, so such modules are imported where they are used.
"""

import os
import select
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from grader.sandbox.host import Host, HostFault, Worker, unavailable
from grader.sandbox.hosts.server_process import ServerProcess

if TYPE_CHECKING:
    import socket

    from grader.sandbox.control import Ended, Spawn, Spawned, Stop


class ForkingHost(Host):
    confined = preloads = True
    _server: ServerProcess | None = None

    def warm_up(self) -> None:
        if sys.platform == "linux" and not self._server:
            with suppress(OSError):  # `spawn` tries again, and reports it
                self._server = ServerProcess()

    def spawn(self, request: "Spawn") -> Worker:
        import socket

        from grader.sandbox.control import Spawned

        if sys.platform != "linux":
            raise unavailable("the sandbox needs Linux. For a class, use a container, as docs/other-systems.md shows")
        self._server = self._server or ServerProcess()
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


class _ForkedWorker(Worker):
    def __init__(self, host: ForkingHost, channel: "socket.socket", spawned: "Spawned", memory_mb: int) -> None:
        from grader.sandbox.meter import Meter

        self.host, self.channel, self.pid, self.scratch = host, channel, spawned.pid, os.fsdecode(spawned.scratch)
        self.meter = Meter(self.pid, self.scratch, memory_mb + spawned.libraries_mb)
        self.may_leak = not spawned.has_landlock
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
