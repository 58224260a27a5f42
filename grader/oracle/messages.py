"""What we ask the oracle, and what it says."""

from msgspec import Struct

from grader.suite import Test


class Message(Struct, frozen=True, tag=True, array_like=True):
    pass


class Open(Message, frozen=True):
    spec: str


class Build(Message, frozen=True):
    seed: int
    practice: bool


class Built(Message, frozen=True):
    suite: bytes
    # The hash of each file that the suite was made from: the spec, the reference and what that read.
    sources: dict[str, str]
    lookups: dict[str, str]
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


class Audited(Message, frozen=True):
    lines_not_run: list[int]
    # How many tests got another answer from a second run in another order.
    changed: int


class Failure(Message, frozen=True):
    message: str


Request = Open | Build | Check | Shrink | Answer | Audit
Reply = Built | Checked | Try | Shrunk | Audited | Failure
