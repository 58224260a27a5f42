"""What one run of a submission is told of the student's other parts, and what it comes to."""

from msgspec import Struct

from grader.records.helper import Helper
from grader.records.result import Result


class Attempt(Struct, frozen=True):
    result: Result
    # Whether it failed, and might not have if all of the top level had been run.
    may_lack_set_up: bool
    # The global names that the function may look up.
    uses: list[str]


class Borrowing(Struct, frozen=True):
    """How an attempt deals with the student's wrong earlier parts."""

    # These stand in for them. The worker then holds a secret, so nothing but its verdicts is used.
    helpers: list[Helper] = []
    # A failure of code that uses one of these names is not worth explaining yet.
    suspects: frozenset[str] = frozenset()
