"""The fork server: a fresh interpreter that has NumPy loaded and has never seen an answer.

It takes one request at a time on its standard input, a socket: fork a worker, or end it. Whatever can be done
before the fork is, since a worker pays for each page of memory that it touches.
"""

import gc
import os
import signal
import socket
from contextlib import suppress

from msgspec import msgpack

from grader.framing import frame
from grader.sandbox import worker
from grader.sandbox.confine import Confinement
from grader.sandbox.messages import Unconfined


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    home = os.path.join(os.path.realpath(os.environ["TMPDIR"]), f"grade-{os.urandom(8).hex()}")
    try:
        os.mkdir(home)
        os.chmod(home, 0o711)
        Server(control, home).serve()
    except OSError as error:
        with suppress(OSError):
            control.send(msgpack.encode(ascii(str(error))[1:-1]))
    finally:
        _remove(home)
    os._exit(0)


class Server:
    def __init__(self, control: socket.socket, home: str) -> None:
        self.control, self.scratch = control, os.path.join(home, "work")
        self.confinement = Confinement(home, self.scratch)
        self.output = worker.prepare(self.scratch)
        gc.freeze()  # or the collector would touch, and so copy, every page in every worker

    def serve(self) -> None:
        while True:
            request, channels, _, _ = socket.recv_fds(self.control, 1 << 17, 1)
            if not request:
                return
            files, others, memory_mb = msgpack.decode(request)
            os.mkdir(self.scratch, 0o700)
            with self.confinement.planned(list(map(os.fsdecode, files)), list(map(os.fsdecode, others)), memory_mb):
                if not (pid := os.fork()):
                    try:
                        self._work(channels[0])
                    finally:
                        os._exit(1)
            try:
                os.close(channels[0])
                self.control.send(msgpack.encode((pid, os.fsencode(self.scratch))))
                self.control.recv(1)  # the word to end it, or the end of the grader
            finally:
                os.kill(pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            _remove(self.scratch)
            self.control.send(msgpack.encode(status))

    def _work(self, channel: int) -> None:
        self.control.close()
        try:
            self.confinement.apply()
            self.confinement.prove()
        except OSError as error:
            os.write(channel, frame(msgpack.encode(Unconfined(ascii(str(error))[1:-1]))))
            return
        with open(channel, "rb") as requests:
            worker.serve(requests, channel, self.output)


def _remove(folder: str) -> None:
    try:
        for entry in os.scandir(folder):
            (os.rmdir if entry.is_dir(follow_symlinks=False) else os.unlink)(entry)
        os.rmdir(folder)
    except FileNotFoundError:
        pass
    except OSError:
        # Student code can nest folders too deep for shutil, and make them unreadable.
        for command in (["chmod", "-R", "u+rwx", folder], ["rm", "-rf", folder]):
            os.waitpid(os.posix_spawnp(command[0], command, {}), 0)
