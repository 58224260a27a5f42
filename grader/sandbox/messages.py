"""What a worker is sent, and what it may say. Once student code has run, all that it says is untrusted."""

from typing import Annotated

from msgspec import Meta, Struct

from grader.records.places import ShortText, Skipped, Spot
from grader.records.submission import Submission
from grader.records.suite import Instructions

MAX_FRAMES = 8
# Unpacking an input of more bytes than this, or packing where an answer may have more values, is timed apart.
LARGE = 100_000


class Message(Struct, frozen=True, tag=True, array_like=True):
    pass


class Job(Message, frozen=True):
    instructions: Instructions
    submission: Submission
    # Top-level statements that stopped an earlier worker, by index. -1 is the early import of libraries.
    skip: list[int]


class Calls(Message, frozen=True):
    inputs: list[bytes]


class ConfinementFailed(Message, frozen=True):
    """Only ever the first reply: the sandbox could not be set up or proved."""

    reason: str


class Rejected(Message, frozen=True):
    """There is no function to call, or it breaks the problem's rules."""

    reason: ShortText
    spot: Spot | None = None


class Parsed(Message, frozen=True):
    """The last reply before any student code runs."""


class Step(Message, frozen=True):
    index: int
    spot: Spot


class Ready(Message, frozen=True):
    spot: Spot | None


class Unpacked(Message, frozen=True):
    """A large input is ready, and the call begins."""


class PackingAnswer(Message, frozen=True):
    """The call has returned what may be a large answer."""


class Returned(Message, frozen=True):
    value: bytes
    printed: ShortText
    # The CPU seconds that went on reading and unpacking the input and packing the answer.
    overhead: Annotated[float, Meta(ge=0)] = 0


class Raised(Message, frozen=True):
    kinds: Annotated[tuple[ShortText, ...], Meta(min_length=1, max_length=MAX_FRAMES * 2)]
    message: ShortText
    frames: Annotated[list[Spot], Meta(max_length=MAX_FRAMES)]
    printed: ShortText
    # The failed top-level line that should have defined a missing name.
    cause: Spot | None
    # The module or file that it could not find, if that is why.
    lacks: ShortText | None = None
    errno: int | None = None
    overhead: Annotated[float, Meta(ge=0)] = 0


class Oversized(Message, frozen=True):
    reason: ShortText


WorkerMessage = (
    ConfinementFailed
    | Rejected
    | Parsed
    | Step
    | Skipped
    | Ready
    | Unpacked
    | PackingAnswer
    | Returned
    | Raised
    | Oversized
)
