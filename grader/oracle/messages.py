"""What we ask the oracle, and what it says."""

from msgspec import Struct

from grader.records.helper import Helper
from grader.records.hooks import Checker
from grader.records.suite import Instructions, Test
from grader.system.dependencies import Dependency


class OracleMessage(Struct, frozen=True, tag=True, array_like=True):
    pass


class Open(OracleMessage, frozen=True):
    spec: str
    # The id of one of its parts; empty for the first or only problem.
    part: str
    scratch: str


class OpenKit(OracleMessage, frozen=True):
    """In place of `Open`. Then the only request is `Check`."""

    checker: Checker
    instructions: Instructions
    scratch: str


class Build(OracleMessage, frozen=True):
    seed: int
    practice: bool


class Built(OracleMessage, frozen=True):
    suite: bytes
    dependencies: list[Dependency]
    dropped: dict[str, int] = {}
    # A pickled SearchSpace, or nothing if submissions are not searched.
    search_space: bytes = b""
    input_modules: list[str] = []
    # A valid input on which the reference raises, as text, if the search found one.
    failing_input: str = ""
    solution_source: str = ""
    helper: Helper | None = None


class Advanced(OracleMessage, frozen=True):
    """Comes any number of times before `Built`."""

    percent: int


class Vet(OracleMessage, frozen=True):
    """A worker's proposal: packed arguments, those that they were made from, and its packed answer."""

    arguments: bytes
    origin: bytes
    answer: bytes


class Vetted(OracleMessage, frozen=True):
    is_valid: bool
    failed_test: Test | None


class Check(OracleMessage, frozen=True):
    """Asks the checker about an answer. Each field is packed."""

    arguments: bytes
    got: bytes
    expected: bytes


class Checked(OracleMessage, frozen=True):
    is_approved: bool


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
    # The line and text of each condition that goes only one way, and the way that it never goes.
    not_taken: list[tuple[int, str, bool]]


class Show(OracleMessage, frozen=True):
    arguments: bytes


class Shown(OracleMessage, frozen=True):
    text: str


class OracleFailed(OracleMessage, frozen=True):
    message: str
    # Whether it begins with a file and line.
    names_its_place: bool = False


OracleRequest = Build | Check | Shrink | Answer | Audit | Show | Vet
OracleReply = Advanced | Built | Vetted | Checked | Try | Shrunk | Audited | Shown | OracleFailed
