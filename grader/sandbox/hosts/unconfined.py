"""The host for --no-sandbox: each worker is a fresh interpreter on pipes, which every system has."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, Queue, SimpleQueue
from threading import Thread

from grader.sandbox import signals
from grader.sandbox.control import Ended, Spawn
from grader.sandbox.host import Host, HostFault, Worker
from grader.sandbox.hosts.janitor_process import JanitorProcess
from grader.sandbox.meter import Meter
from grader.system import folders
from grader.system.launch import launch
from grader.system.processes import kill_with_children

# Windows reports a crash as an exit status in this range.
_WINDOWS_CRASHES = range(0xC0000000, 0xC0010000)
_janitor = JanitorProcess()


class UnconfinedHost(Host):
    confined = False

    def spawn(self, request: Spawn) -> Worker:
        return _PipedWorker(_janitor.new_scratch(self), request)

    def close(self) -> None:
        _janitor.release(self)


def _meter_kind() -> type[Meter]:
    if sys.platform == "linux":
        return Meter
    from grader.sandbox.portable_meter import PortableMeter

    return PortableMeter


class _PipedWorker(Worker):
    def __init__(self, scratch: str, request: Spawn) -> None:
        self.scratch, pipe = scratch, subprocess.PIPE
        self.stack_flag = "" if signals.SHOW_STACK else f"{scratch}.stack"
        self.process = launch(
            "grader.sandbox.worker.alone",
            environment={"GRADE_PARTS": " ".join(request.parts), "GRADE_STACK_FLAG": self.stack_flag},
            cwd=scratch,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )
        self.pid = self.process.pid
        _janitor.note(self.pid, is_running=True)
        self.meter = _meter_kind()(self.pid, scratch, request.memory_mb, is_importing=True)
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

    def ask_for_stack(self) -> None:
        if self.stack_flag:
            with suppress(OSError):
                Path(self.stack_flag).touch()
        else:
            super().ask_for_stack()

    def stop(self) -> Ended:
        self.stopped = True
        kill_with_children(self.pid)
        self.process.kill()
        status = self.process.wait()
        _janitor.note(self.pid, is_running=False)
        self.outgoing.put(b"")
        with suppress(OSError):
            folders.remove(self.scratch)
        return Ended(-signal.SIGSEGV if status in _WINDOWS_CRASHES else status)
