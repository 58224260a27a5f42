"""The host for --no-sandbox: each worker is a fresh interpreter on pipes, which every system has."""

import os
import subprocess
import tempfile
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from threading import Thread

from grader.sandbox.control import Ended, Spawn
from grader.sandbox.host import Host, HostFault, Worker
from grader.sandbox.meter import Meter
from grader.system import folders
from grader.system.launch import launch
from grader.system.processes import kill_with_children


class UnconfinedHost(Host):
    confined = False
    _janitor: subprocess.Popen[bytes] | None = None

    def spawn(self, request: Spawn) -> Worker:
        if self._janitor is None or self._janitor.poll() is not None:
            self.close()
            self._home, nowhere = folders.unused_temporary_path(), subprocess.DEVNULL
            self._janitor = launch(
                "grader.sandbox.hosts.janitor",
                environment={"GRADE_HOME": self._home},
                stdin=subprocess.PIPE,
                stdout=nowhere,
                stderr=nowhere,
                bufsize=0,
            )
        os.makedirs(self._home, 0o700, exist_ok=True)
        return _PipedWorker(self, tempfile.mkdtemp(dir=self._home), request)

    def tell_janitor(self, pid: int) -> None:
        if self._janitor and self._janitor.stdin:
            with suppress(OSError):
                self._janitor.stdin.write(b"%d\n" % pid)

    def close(self) -> None:
        janitor, self._janitor = self._janitor, None
        if janitor:
            with janitor:  # closes its input and waits
                pass
            folders.remove(self._home)


class _PipedWorker(Worker):
    def __init__(self, host: UnconfinedHost, scratch: str, request: Spawn) -> None:
        self.host, self.scratch, pipe = host, scratch, subprocess.PIPE
        self.process = launch(
            "grader.sandbox.worker.alone",
            environment={"GRADE_PARTS": " ".join(request.parts)},
            cwd=scratch,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )
        self.pid = self.process.pid
        host.tell_janitor(self.pid)
        self.meter = Meter(self.pid, scratch, request.memory_mb)
        self.stopped = self.ended = False
        # Windows cannot wait on a pipe with a time limit, so threads do the waiting.
        self.outgoing: SimpleQueue[bytes] = SimpleQueue()
        self.incoming: Queue[bytes] = Queue(maxsize=256)
        try:
            for task in (self._write, self._read):
                Thread(target=task, daemon=True).start()
        except RuntimeError as error:
            self.stop()
            raise HostFault(f"the grader {error}") from None

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as pipe:
            while data := self.outgoing.get():
                pipe.write(data)
                pipe.flush()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            data = b"."
            while data and not self.stopped:
                data = os.read(pipe.fileno(), 1 << 16)
                while not self.stopped:
                    with suppress(Full):
                        self.incoming.put(data, timeout=0.1)
                        break

    def send(self, data: bytes) -> None:
        self.outgoing.put(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            data = b"" if self.ended else self.incoming.get(timeout=seconds)
        except Empty:
            return None
        self.ended = not data
        return data

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def stop(self) -> Ended:
        self.stopped = True
        kill_with_children(self.pid)
        self.process.kill()
        status = self.process.wait()
        self.host.tell_janitor(0)
        self.outgoing.put(b"")
        with suppress(OSError):
            folders.remove(self.scratch)
        return Ended(status)
