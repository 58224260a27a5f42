"""The fork server: a fresh interpreter that has NumPy loaded and has never seen an answer.

It takes one request at a time on its standard input, a socket: fork a worker, or end it.
"""

import gc
import os
import signal
import socket
from contextlib import suppress

from msgspec import msgpack

from grader.framing import frame
from grader.sandbox import filesystem, worker
from grader.sandbox.confine import Confinement
from grader.sandbox.messages import Unconfined


def main() -> None:
    control = socket.socket(fileno=0)
    home = os.path.join(os.path.realpath(os.environ.pop("TMPDIR")), f"grade-{os.urandom(8).hex()}")
    try:
        os.mkdir(home)
        os.chmod(home, 0o711)
        confinement = Confinement(home)
        worker.rehearse()
        gc.freeze()  # or the collector would touch, and so copy, every page in every worker
        _serve(control, confinement, home)
    except OSError as error:
        with suppress(OSError):
            control.send(msgpack.encode(str(error)))
    finally:
        _remove(home)
    os._exit(0)


def _serve(control: socket.socket, confinement: Confinement, home: str) -> None:
    scratch = os.path.join(home, "work")
    while True:
        request, channels, _, _ = socket.recv_fds(control, 1 << 17, 1)
        if not request:
            return
        files, folders, memory_mb = msgpack.decode(request)
        files, folders = list(map(os.fsdecode, files)), list(map(os.fsdecode, folders))
        readable = filesystem.readable(files + folders)
        os.mkdir(scratch, 0o700)
        if not (pid := os.fork()):
            try:
                _work(confinement, channels[0], scratch, readable, files, memory_mb)
            finally:
                os._exit(1)
        try:
            os.close(channels[0])
            control.send(msgpack.encode((pid, os.fsencode(scratch))))
            control.recv(1)  # the word to end it, or the end of the grader
        finally:
            os.kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        _remove(scratch)
        control.send(msgpack.encode(status))


def _work(
    confinement: Confinement,
    channel: int,
    scratch: str,
    readable: filesystem.Readable,
    files: list[str],
    memory_mb: int,
) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nothing, descriptor)
    try:
        confinement.apply(scratch, readable, memory_mb)
        confinement.prove(files)
    except OSError as error:
        os.write(channel, frame(msgpack.encode(Unconfined(ascii(str(error))[1:-1]))))
        return
    with open(channel, "rb") as requests:
        worker.serve(requests, channel)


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
