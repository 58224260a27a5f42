"""Talks to an oracle process, which is started when first needed."""

import os
import re
import subprocess
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, TypeVar

from msgspec import msgpack

from grader.errors import GradeError
from grader.oracle import messages
from grader.oracle.messages import OracleFailed, OracleReply
from grader.records.suite import Test
from grader.source.reference_lines import place_name
from grader.system import folders
from grader.system.framing import frame, read_frame
from grader.system.last_input import LastInput
from grader.system.launch import PACKAGE, launch, libraries
from grader.system.processes import kill_with_children

T = TypeVar("T")


class Oracle:
    """Raises GradeError, with the spec's name, for whatever goes wrong in the process."""

    def __init__(self, spec: Path, part: str = "", *, hash_seed: int = 0) -> None:
        self.spec, self.part, self.hash_seed = spec, part, hash_seed
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = ""

    def start(self) -> tuple[IO[bytes], IO[bytes], IO[bytes]]:
        """Does not wait for the process. Gives its streams: requests, replies, and the stack if it hangs or crashes."""
        is_new = self._process is None
        process = self._process = self._process or self._launch()
        assert process.stdin and process.stdout and process.stderr
        if is_new:
            _send(process.stdin, self.opening())
        return process.stdin, process.stdout, process.stderr

    def opening(self) -> messages.Open | messages.OpenKit:
        return messages.Open(str(self.spec), self.part, self._scratch)

    def _launch(self) -> subprocess.Popen[bytes]:
        self._scratch, pipe = folders.unused_temporary_path(), subprocess.PIPE
        os.mkdir(self._scratch, 0o700)
        environment = {
            "HYPOTHESIS_STORAGE_DIRECTORY": os.path.join(self._scratch, "hypothesis"),
            "PYTHONHASHSEED": str(self.hash_seed),
            "TMPDIR": self._scratch,
        }
        return launch("grader.oracle.server", environment=environment, stdin=pipe, stdout=pipe, stderr=pipe)

    def ask(self, request: messages.OracleRequest, wanted: type[T]) -> T:
        reply = self._exchange(request)
        assert isinstance(reply, wanted)
        return reply

    def build(self, request: messages.Build, progress: Callable[[int], None]) -> messages.Built:
        """`progress` is told what percentage is done."""
        reply = self._exchange(request)
        while isinstance(reply, messages.Advanced):
            progress(reply.percent)
            reply = self._receive()
        assert isinstance(reply, messages.Built)
        return reply

    def _exchange(self, request: messages.OracleRequest) -> OracleReply:
        _send(self.start()[0], request)
        return self._receive()

    def _receive(self) -> OracleReply:
        _, replies, stack = self.start()
        data = read_frame(replies)
        reply: OracleReply = msgpack.decode(data, type=OracleReply) if data else self._why_it_ended(stack.read())
        if isinstance(reply, OracleFailed):
            self.close()
            raise GradeError(reply.message if reply.names_its_place else f"{self.spec}: {reply.message}")
        return reply

    def _why_it_ended(self, stack: bytes) -> OracleFailed:
        """From what Python's faulthandler wrote."""
        text, ours, last_input = stack.decode(errors="replace"), (PACKAGE, "<", *libraries()), ""
        frames = re.findall(r'File "(.+)", line (\d+)', text)
        where = next((f" at {place_name(file, int(line))}" for file, line in frames if not file.startswith(ours)), "")
        if arguments := LastInput(self._scratch).read():
            with closing(Oracle(self.spec, self.part)) as fresh:
                last_input = fresh.ask(messages.Show(arguments), messages.Shown).text
        if text.startswith("Timeout"):
            advice = "Mend the reference or `inputs`; or, if it is only slow, raise `limits: {seconds: ...}`."
            return OracleFailed(f"the reference hangs{where}{last_input}\n{advice}")
        return OracleFailed(f"the reference ended Python{where}. {''.join(text.splitlines()[-1:])}{last_input}")

    def shrink(self, test: Test, student: Callable[[bytes], bytes]) -> messages.Shrunk:
        """`student` gives the packed answer to packed arguments, or nothing once it cannot."""
        try:
            reply = self._exchange(messages.Shrink(test))
            while isinstance(reply, messages.Try):
                reply = self._exchange(messages.Answer(student(reply.arguments)))
        except BaseException:
            self.close()  # it may be waiting for an answer that will not come
            raise
        assert isinstance(reply, messages.Shrunk)
        return reply

    def close(self) -> None:
        """The oracle can be used again, and then starts afresh."""
        process, self._process = self._process, None
        if process:
            kill_with_children(process.pid)
            with suppress(OSError), process:  # closes the streams and waits
                pass
            folders.remove(self._scratch)


def _send(requests: IO[bytes], message: messages.OracleMessage) -> None:
    with suppress(OSError):  # an oracle that has failed has left its reason behind
        requests.write(frame(msgpack.encode(message)))
        requests.flush()
