"""Where workers come from: a fork server that confines them, or plain interpreters that nothing confines.

This module is imported first and kept light, so that the server can load NumPy while we load the rest.
"""

import os
import select
import socket
import subprocess
import sys
from contextlib import suppress
from typing import Any, Protocol

from grader.errors import GradeError
from grader.launch import launch


class Unavailable(GradeError):
    """Nothing can be graded, so the whole run stops."""


def unavailable(reason: str) -> Unavailable:
    return Unavailable(
        f"student code cannot be confined here: {reason}.\n"
        "To run code that you trust, such as your own, without confinement, add --no-sandbox."
    )


class Process(Protocol):
    pid: int
    scratch: str

    def send(self, data: bytes) -> None:
        """Never waits for the worker to read."""

    def receive(self, seconds: float) -> bytes | None:
        """Some bytes; none at the end of the stream; or None if nothing came in time."""

    def stop(self) -> int:
        """Ends the worker, removes its folder and gives its exit status."""


class Host:
    """Runs one worker at a time."""

    def __init__(self, *, confined: bool) -> None:
        self.confined = confined
        self._server: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def warm_up(self) -> None:
        if self.confined and sys.platform == "linux" and not self._server:
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            temporary = os.environ.get("TMPDIR", "")
            environment = {"TMPDIR": temporary if os.path.isdir(temporary) else "/tmp"}
            with theirs:
                nowhere = subprocess.DEVNULL
                server = launch(
                    "grader.sandbox.server", environment=environment, stdin=theirs, stdout=nowhere, stderr=nowhere
                )
            self._server = server, ours

    def spawn(self, files: list[str], folders: list[str], memory_mb: int) -> Process:
        """A worker that cannot read the files or folders, which are real paths."""
        if not self.confined:
            from grader.sandbox.unconfined import Unconfined

            return Unconfined()
        if sys.platform != "linux":
            raise unavailable("the sandbox needs Linux")
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                request = (list(map(os.fsencode, files)), list(map(os.fsencode, folders)), memory_mb)
                pid, scratch = self.ask(request, theirs.fileno())
            except BaseException:
                ours.close()
                raise
        return _Forked(self, ours, pid, os.fsdecode(scratch))

    def ask(self, request: Any, *descriptors: int) -> Any:
        from msgspec import msgpack

        self.warm_up()
        assert self._server
        control, reply = self._server[1], b""
        try:
            with suppress(OSError):  # a server that has given up has left its reason behind
                socket.send_fds(control, [msgpack.encode(request)], descriptors)
            for _ in range(2):  # the first read reports, once, that our request went unread
                with suppress(ConnectionResetError):
                    reply = control.recv(1 << 16)
                    break
            answer = msgpack.decode(reply) if reply else "the sandbox's server ended"
            if isinstance(answer, str):
                raise unavailable(answer)
        except BaseException:
            self.close()
            raise
        return answer

    def close(self) -> None:
        """The server then ends its worker, if it has one, and removes its folder."""
        server, self._server = self._server, None
        if server:
            server[1].close()
            server[0].wait()


class _Forked:
    def __init__(self, host: Host, channel: socket.socket, pid: int, scratch: str) -> None:
        self.host, self.channel, self.pid, self.scratch = host, channel, pid, scratch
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
        self.events.register(self.channel, select.POLLIN | select.POLLOUT * bool(self.unsent))
        self.events.poll(seconds * 1000)
        try:
            return self.channel.recv(1 << 18)
        except BlockingIOError:
            return None
        except OSError:
            return b""

    def stop(self) -> int:
        try:
            return self.host.ask(None)  # type: ignore[no-any-return]
        finally:
            self.channel.close()
