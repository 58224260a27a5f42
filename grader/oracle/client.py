"""Talks to an oracle process, which is started when first needed."""

import os
import re
import signal
import subprocess
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any

from msgspec import msgpack

from grader.errors import GradeError
from grader.oracle import messages
from grader.records.suite import Test
from grader.system.framing import frame, read_frame
from grader.system.launch import PACKAGE, launch, libraries


class Oracle:
    def __init__(self, spec: Path, *, hash_seed: int = 0) -> None:
        self.spec, self.hash_seed = spec, hash_seed
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = ""

    def start(self) -> tuple[IO[bytes], IO[bytes], IO[bytes]]:
        if self._process is None:
            import tempfile

            self._scratch = os.path.realpath(tempfile.mkdtemp(prefix="grade-"))
            environment = {
                "HYPOTHESIS_STORAGE_DIRECTORY": os.path.join(self._scratch, "hypothesis"),
                "PYTHONHASHSEED": str(self.hash_seed),
                "TMPDIR": self._scratch,
            }
            pipe = subprocess.PIPE
            self._process = launch(
                "grader.oracle.server", environment=environment, stdin=pipe, stdout=pipe, stderr=pipe
            )
            assert self._process.stdin
            self._process.stdin.write(frame(msgpack.encode(messages.Open(str(self.spec), self._scratch))))
            self._process.stdin.flush()
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        return process.stdin, process.stdout, process.stderr

    def ask(self, request: messages.OracleRequest) -> Any:
        requests, replies, alarm = self.start()
        with suppress(OSError):  # an oracle that has failed has left its reason behind
            requests.write(frame(msgpack.encode(request)))
            requests.flush()
        data = read_frame(replies)
        reply = msgpack.decode(data, type=messages.OracleReply) if data else self._last_words(alarm.read())
        if isinstance(reply, messages.OracleFailed):
            self.close()
            raise GradeError(
                reply.message if re.match(r".+?:\d+: ", reply.message) else f"{self.spec}: {reply.message}"
            )
        return reply

    def _last_words(self, alarm: bytes) -> messages.OracleFailed:
        text = alarm.decode(errors="replace")
        frames = re.findall(r'File "(.+)", line (\d+)', text)
        ours = (PACKAGE, "<", *libraries())
        where = next((f" at {file}:{line}" for file, line in frames if not file.startswith(ours)), "")
        last_input = ""
        if arguments := messages.LastInput(self._scratch).read():
            with closing(Oracle(self.spec)) as fresh:
                last_input = fresh.ask(messages.Show(arguments)).text
        if "Timeout" in text:
            advice = "Mend the reference or `inputs`; or, if it is only slow, raise `limits: {seconds: ...}`."
            return messages.OracleFailed(f"the reference hangs{where}{last_input}\n{advice}")
        return messages.OracleFailed(
            f"the reference ended Python{where}. {''.join(text.splitlines()[-1:])}{last_input}"
        )

    def shrink(self, test: Test, student: Callable[[bytes], bytes]) -> messages.Shrunk:
        try:
            reply = self.ask(messages.Shrink(test))
            while isinstance(reply, messages.Try):
                reply = self.ask(messages.Answer(student(reply.arguments)))
        except BaseException:
            self.close()  # it may be waiting for an answer that will not come
            raise
        return reply  # type: ignore[no-any-return]

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            import shutil

            if hasattr(os, "killpg"):  # with any children that the reference started
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            with suppress(OSError), process:
                pass
            shutil.rmtree(self._scratch, ignore_errors=True)
