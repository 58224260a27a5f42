"""What a worker is sent, and what it may say. Once student code has run, all that it says is untrusted."""

from typing import Annotated

from msgspec import Meta, Struct

from grader.records.edits import Edit, EditKind
from grader.records.helper import Helper
from grader.records.places import Misplaced, ShortText, Skipped, Spot
from grader.records.session import Session
from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.search import cost

MAX_FRAMES = 8
# Unpacking an input of more bytes than this, or packing where an answer may have more values, is timed apart.
LARGE = 100_000


class Message(Struct, frozen=True, tag=True, array_like=True):
    pass


class Edited(Struct, frozen=True):
    """Edits to make before the submission runs, and the reference's solution if they borrow from it."""

    edits: list[Edit]
    reference: str


class Job(Message, frozen=True):
    instructions: Instructions
    submission: Submission
    # Top-level statements that stopped an earlier worker, by index. -1 is the early import of libraries.
    skip: list[int]
    # Whether to run all of the top level, and not only what the function needs.
    is_whole: bool
    # What the host has preloaded; None if it does not preload.
    libraries: tuple[str, ...] | None
    edited: Edited | None
    # What is to stand in for the student's own earlier parts. Then only this worker's answers may be used.
    helpers: list[Helper]


class Calls(Message, frozen=True):
    inputs: list[bytes]


class Explore(Message, frozen=True):
    """Starts the aimed search. It is answered by any number of `Proposal`, each wanting a `Verdict`, and `Explored`."""

    # A pickled SearchSpace. Pickles go only this way, from us to the worker.
    space: bytes
    # The suite's visible inputs.
    inputs: list[bytes]
    label: str
    decimals: int


class Proposal(Message, frozen=True):
    """An input that the search has made, the suite's input that it was made from, and the student's answer to it."""

    arguments: Annotated[bytes, Meta(max_length=cost.MAX_BYTES)]
    origin: bytes
    answer: bytes


class Verdict(Message, frozen=True):
    is_valid: bool


class Explored(Message, frozen=True):
    pass


class Mend(Message, frozen=True):
    """Starts the search for edits. It is answered by any number of `Answers`, each wanting `Verdicts`, and `Mended`."""

    # Visible inputs, of which so many at the start are those that the submission gets wrong.
    inputs: list[bytes]
    wrong: int
    # Whether all of those ran out of time.
    is_endless: bool
    kinds: list[EditKind]
    # The reference's solution, which is a secret. Nothing that this worker says is ever shown.
    reference: str
    budget: int
    # What earlier searches found, and a fresh worker did not bear out.
    refuted: list[list[Edit]]
    is_confined: bool


class Answers(Message, frozen=True):
    """Each with the index of its input."""

    answers: list[tuple[Annotated[int, Meta(ge=0)], bytes]]


class Verdicts(Message, frozen=True):
    are_right: list[bool]


class Mended(Message, frozen=True):
    edits: Annotated[list[Edit], Meta(max_length=2)]


class ConfinementFailed(Message, frozen=True):
    """Only ever the first reply: the sandbox could not be set up or proved."""

    reason: str


class Rejected(Message, frozen=True):
    """There is no function to call, or it breaks the problem's rules."""

    reason: ShortText
    spot: Spot | None = None
    # As in `Parsed`, if this comes in place of that.
    uses: list[ShortText] = []


class Used(Message, frozen=True):
    """A construct that the problem requires has run. It may come at any time, and once for each."""

    construct: ShortText


class SetUpFailed(Message, frozen=True):
    """Before any student code has run: the course's own code has failed."""

    reason: str


class WantsLibraries(Message, frozen=True):
    """Before any student code has run: it should be started again on a host that has these."""

    libraries: tuple[str, ...]


class Parsed(Message, frozen=True):
    """The last reply before any student code runs."""

    # Whether all of the top level would run anything more, and whether that surely could change no answer.
    is_shortened: bool = False
    is_certain: bool = True
    # The statements that are left out though a student would expect to see them run.
    left_out: list[Spot] = []
    misplaced: list[Misplaced] = []
    # For each edit that was made: where, and what, in words that are the same for the same change.
    edited_at: list[Spot] = []
    edit_words: list[str] = []
    # The global names that the function may look up.
    uses: list[str] = []


class Starting(Message, frozen=True):
    """A top-level statement begins."""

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
    # How long the call took, by the clock.
    seconds: Annotated[float, Meta(ge=0)] = 0
    session: Session | None = None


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
    # Whether it is the sort of error that a statement which was left out might have prevented.
    may_lack_set_up: bool = False
    session: Session | None = None
    # For a class whose constructor returned: the packed answers of the calls before this one.
    answers: bytes = b""


class Oversized(Message, frozen=True):
    reason: ShortText
    session: Session | None = None


WorkerMessage = (
    ConfinementFailed
    | Rejected
    | Used
    | SetUpFailed
    | WantsLibraries
    | Parsed
    | Starting
    | Skipped
    | Ready
    | Unpacked
    | PackingAnswer
    | Returned
    | Raised
    | Oversized
    | Proposal
    | Explored
    | Answers
    | Mended
)
