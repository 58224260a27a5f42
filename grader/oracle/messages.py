"""What we ask the oracle, and what it says."""

import os
from functools import cached_property
from typing import IO

from msgspec import Struct

from grader.records.suite import Test
from grader.system.dependencies import Dependency
from grader.system.framing import frame, read_frame


class OracleMessage(Struct, frozen=True, tag=True, array_like=True):
    pass


class Open(OracleMessage, frozen=True):
    spec: str
    scratch: str


class Build(OracleMessage, frozen=True):
    seed: int
    practice: bool


class Built(OracleMessage, frozen=True):
    suite: bytes
    dependencies: list[Dependency]
    dropped: dict[str, int]


class Check(OracleMessage, frozen=True):
    """Asks the checker about (arguments, got, expected) triples."""

    answers: list[tuple[bytes, bytes, bytes]]


class Checked(OracleMessage, frozen=True):
    verdicts: list[bool]


class Shrink(OracleMessage, frozen=True):
    """Answered by any number of `Try`, each of which wants an `Answer`, and then by `Shrunk`."""

    test: Test


class Try(OracleMessage, frozen=True):
    arguments: bytes


class Answer(OracleMessage, frozen=True):
    got: bytes


class Shrunk(OracleMessage, frozen=True):
    test: Test
    traits: list[str]


class Audit(OracleMessage, frozen=True):
    tests: list[Test]


class Tie(Struct, frozen=True):
    """A choice of the reference's that changes the answer on so many tests, the simplest of which is given."""

    line: int
    choice: str
    tests: int
    example: str


class Audited(OracleMessage, frozen=True):
    lines_not_run: list[int]
    # How many tests got another answer from a second run in another order.
    changed: int
    ties: list[Tie]
    # Why the reference could not be imported again, rewritten, if it could not.
    reload_error: str


class Show(OracleMessage, frozen=True):
    arguments: bytes


class Shown(OracleMessage, frozen=True):
    text: str


class OracleFailed(OracleMessage, frozen=True):
    message: str


OracleRequest = Build | Check | Shrink | Answer | Audit | Show
OracleReply = Built | Checked | Try | Shrunk | Audited | Shown | OracleFailed


class LastInput:
    """The input that the reference is working on. It is kept in a file, since an oracle that hangs cannot say."""

    def __init__(self, scratch: str) -> None:
        self.path = os.path.join(scratch, "last-input")
        self._written = b""

    def write(self, arguments: bytes) -> None:
        if arguments != self._written:
            self._written = arguments
            self._file.seek(0)
            self._file.write(frame(arguments))

    @cached_property
    def _file(self) -> IO[bytes]:
        return open(self.path, "wb", buffering=0)

    def read(self) -> bytes:
        try:
            with open(self.path, "rb") as file:
                return read_frame(file)
        except OSError:
            return b""
