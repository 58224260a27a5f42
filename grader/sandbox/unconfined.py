"""A worker for --no-sandbox: a fresh interpreter on pipes, which every system has."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from threading import Thread

from grader.launch import launch


class Unconfined:
    def __init__(self) -> None:
        self.scratch = os.path.realpath(tempfile.mkdtemp(prefix="grade-"))
        pipe = subprocess.PIPE
        self.process = launch(
            "grader.sandbox.worker", cwd=self.scratch, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self.pid = self.process.pid
        self.stopped = self.ended = False
        # Windows cannot wait on a pipe with a time limit, so threads do the waiting.
        self.outgoing: SimpleQueue[bytes] = SimpleQueue()
        self.incoming: Queue[bytes] = Queue(maxsize=256)
        for task in (self._write, self._read):
            Thread(target=task, daemon=True).start()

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

    def stop(self) -> int:
        self.stopped = True
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self.process.kill()
        status = self.process.wait()
        self.outgoing.put(b"")
        shutil.rmtree(self.scratch, ignore_errors=True)
        return status
