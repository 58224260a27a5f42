"""The fork server: a fresh interpreter that has NumPy loaded and has never seen an answer.

It takes one request at a time on its standard input, a socket: fork a worker, or end it. Whatever can be done
before the fork is, since a worker pays for each page of memory that it touches.
"""

import _socket
import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from msgspec import msgpack

from grader.sandbox.confinement.confine import Confinement, resident_bytes
from grader.sandbox.control import Ended, Failed, Spawn, Spawned, decode_spawn, encode
from grader.sandbox.host import SHORTAGE_ERRORS
from grader.sandbox.libraries import Libraries, preloadable
from grader.sandbox.messages import ConfinementFailed
from grader.sandbox.worker import serving
from grader.system import folders
from grader.system.framing import frame

# A service manager sends these to the grader and to us at once, which leaves only us to remove our folder.
_POLITE_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


def main() -> None:
    os.setsid()  # out of reach of Ctrl-C and the terminal; conda's Python cannot do this in `posix_spawn`
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)  # whatever the grader was started with
    control, home, server = _socket.socket(fileno=os.dup(0)), os.environ.pop("GRADE_HOME"), None
    for number in _POLITE_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(1))
    try:
        os.mkdir(home)
        os.chmod(home, 0o711)
        server = ForkServer(control, home)
        server.serve()
    except OSError as error:
        with suppress(OSError):
            control.send(encode(Failed(_in_ascii(error), lasting=not server and error.errno not in SHORTAGE_ERRORS)))
    finally:
        folders.remove(home)
    control.close()  # the grader need not wait while this process is taken down
    os._exit(0)


def _in_ascii(error: OSError) -> str:
    return ascii(str(error))[1:-1]


class ForkServer:
    def __init__(self, control: _socket.socket, home: str) -> None:
        self.control, self.scratch = control, os.path.join(home, "work")
        self.confinement = Confinement(home, self.scratch)
        self.output = serving.prepare(self.scratch)
        self.libraries: Libraries = ()
        self.libraries_mb = 0
        gc.freeze()  # or the collector would touch, and so copy, every page in every worker

    def serve(self) -> None:
        while True:
            request, attached, _, _ = self.control.recvmsg(1 << 17, _socket.CMSG_LEN(4))
            if not request:
                return
            os.mkdir(self.scratch, 0o700)
            spawn = decode_spawn(request)
            if spawn.libraries != self.libraries or any(part not in sys.modules for part in spawn.parts):
                self._preload(spawn.parts, spawn.libraries)
            ended = self._run_worker(spawn, channel=int.from_bytes(attached[0][2], sys.byteorder))
            folders.remove(self.scratch)
            self.control.send(encode(ended))

    def _preload(self, parts: list[str], libraries: Libraries) -> None:
        """A library that cannot be imported is left for the worker, whose student is then told why."""
        before = resident_bytes(os.getpid())
        gc.disable()
        for name in parts:
            __import__(name)
        for name in preloadable(libraries):
            with suppress(Exception):
                __import__(name)
        gc.freeze()
        gc.enable()
        if os.listdir(self.scratch):  # a library has left its cache there
            folders.remove(self.scratch)
            os.mkdir(self.scratch, 0o700)
        self.libraries = libraries
        self.libraries_mb += (resident_bytes(os.getpid()) - before) >> 20

    def _run_worker(self, request: Spawn, channel: int) -> Ended:
        """Forks a worker, and ends it when the grader says `Stop` or goes."""
        pid, is_traced = self._fork(request, channel)
        ended = maps = None
        try:
            # Landlock's rule for this file holds only while the kernel remembers the file.
            with suppress(OSError):
                maps = os.open(f"/proc/{pid}/maps", os.O_PATH)
            self.control.send(
                encode(Spawned(pid, os.fsencode(self.scratch), self.libraries_mb, self.confinement.version > 0))
            )
            if is_traced:
                from grader.sandbox.confinement.tracer import Tracer

                tracer = Tracer(pid, self.scratch, request.memory_mb, self.confinement.memory_bytes)
                ended = tracer.follow(self.control)
            self.control.recv(64)
        finally:
            if ended is None:
                os.kill(pid, signal.SIGKILL)
            if maps is not None:
                os.close(maps)
        return ended or Ended(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))

    def _fork(self, request: Spawn, channel: int) -> tuple[int, bool]:
        """The worker's id, and whether it is being traced."""
        files, others = list(map(os.fsdecode, request.files)), list(map(os.fsdecode, request.folders))
        # A worker that has changed its user may be out of reach, so one that is to be traced waits on this pipe.
        gate = os.pipe() if request.traced else None
        with self.confinement.planned(files, others, request.memory_mb):
            if not (pid := os.fork()):
                self._work(channel, gate)
        os.close(channel)
        if not gate:
            return pid, False
        from grader.sandbox.confinement.tracer import attach

        is_traced = attach(pid)
        for end in gate:
            os.close(end)
        return pid, is_traced

    def _work(self, channel: int, gate: tuple[int, int] | None) -> NoReturn:
        try:
            self.control.close()
            for number in _POLITE_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            if gate:
                os.close(gate[1])
                os.read(gate[0], 1)
                os.close(gate[0])
            if self._confine(channel):
                with open(channel, "rb") as requests:
                    serving.serve(requests, channel, self.output)
        finally:
            os._exit(1)

    def _confine(self, channel: int) -> bool:
        try:
            self.confinement.apply()
            self.confinement.prove()
        except OSError as error:
            if error.errno not in SHORTAGE_ERRORS:
                os.write(channel, frame(msgpack.encode(ConfinementFailed(_in_ascii(error)))))
            return False
        return True
