"""What we ask the oracle, and what it says."""

import os
from functools import cached_property
from typing import IO

from msgspec import Struct

from grader.dependencies import Dependency
from grader.framing import frame, read_frame
from grader.suite import Test


class Message(Struct, frozen=True, tag=True, array_like=True):
    pass


class Open(Message, frozen=True):
    spec: str
    scratch: str


class Build(Message, frozen=True):
    seed: int
    practice: bool


class Built(Message, frozen=True):
    suite: bytes
    dependencies: list[Dependency]
    dropped: dict[str, int]


class Check(Message, frozen=True):
    """Asks the checker about (arguments, got, expected) triples."""

    answers: list[tuple[bytes, bytes, bytes]]


class Checked(Message, frozen=True):
    verdicts: list[bool]


class Shrink(Message, frozen=True):
    """Answered by any number of `Try`, each of which wants an `Answer`, and then by `Shrunk`."""

    test: Test


class Try(Message, frozen=True):
    arguments: bytes


class Answer(Message, frozen=True):
    got: bytes


class Shrunk(Message, frozen=True):
    test: Test
    traits: list[str]


class Audit(Message, frozen=True):
    tests: list[Test]


class Tie(Struct, frozen=True):
    """A choice of the reference's that changes the answer on so many tests, the simplest of which is given."""

    line: int
    choice: str
    tests: int
    example: str


class Audited(Message, frozen=True):
    lines_not_run: list[int]
    # How many tests got another answer from a second run in another order.
    changed: int
    ties: list[Tie]
    # Why the reference could not be imported again, rewritten, if it could not.
    reload_error: str


class Show(Message, frozen=True):
    arguments: bytes


class Shown(Message, frozen=True):
    text: str


class Failure(Message, frozen=True):
    message: str


Request = Build | Check | Shrink | Answer | Audit | Show
Reply = Built | Checked | Try | Shrunk | Audited | Shown | Failure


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
