"""What grading one student on one problem came to. Reports read this and nothing else.

It is also the JSON format. No hidden case's values are in it, so any of it may be shown to its student.
"""

import math
from typing import Any, Literal

from msgspec import Struct

FORMAT = 1
Status = Literal["passed", "failed", "missing", "not_graded"]
# Who issued a student's id. A quiz runs the name and the id together, so its digits may begin with the name's last.
IdSystem = Literal["", "canvas", "canvas_quiz", "moodle", "institution", "email"]
FailureKind = Literal[
    "wrong_value", "wrong_shape", "refused_by_checker", "did_not_raise", "prints", "raises", "too_large", "stopped"
]


class Failure(Struct, frozen=True):
    """Why a call failed: its kind, a few words for a table, and the whole reason."""

    kind: FailureKind
    summary: str
    reason: str

    @classmethod
    def of(cls, kind: FailureKind, summary: str, detail: str = "") -> "Failure":
        """One whose reason is the summary followed by the detail."""
        return cls(kind, summary, summary + detail)


class Location(Struct, frozen=True):
    """A line of the student's code. `file` is a path within the submission; `cell` is set in a notebook."""

    file: str
    line: int
    cell: int | None
    source: str

    def __str__(self) -> str:
        return f"cell {self.cell}, line {self.line}" if self.cell else f"{self.file}, line {self.line}"


class CaseResult(Struct, frozen=True):
    """A named case, or all the generated inputs together."""

    name: str
    kind: Literal["public", "hidden", "generated"]
    passed: int
    total: int
    score: float
    max_score: float
    reason: str
    failure: FailureKind | None = None
    summary: str = ""

    @property
    def ok(self) -> bool:
        return self.passed == self.total


class OutputRow(Struct, frozen=True):
    """One output, expected beside got, as pieces of text that are marked where they differ."""

    name: str
    expected: list[tuple[str, bool]]
    got: list[tuple[str, bool]]
    right: bool


class ShownTable(Struct, frozen=True):
    """An input or an answer as cells of text, which are marked where the answers differ. Labels come first."""

    name: str
    role: Literal["input", "expected", "got"]
    heading: list[tuple[str, bool]]
    rows: list[list[tuple[str, bool]]]
    # How many there was no room for.
    more_rows: int
    more_columns: int


class Counterexample(Struct, frozen=True):
    arguments: dict[str, Any]
    expected: Any
    got: Any
    # Python that makes the call. `complete` is false if values too long to show were left out of it.
    call: str
    complete: bool
    reason: str
    rows: list[OutputRow]
    traceback: list[Location]
    printed: str
    # True if the same call passes when it is the first.
    depends_on_earlier_calls: bool
    failure: FailureKind
    summary: str
    tables: list[ShownTable] = []
    # For each table or Series among the arguments that has other than the default index.
    row_labels: dict[str, list[int]] = {}


class Result(Struct, frozen=True, kw_only=True):
    problem: str
    title: str
    student: str
    student_id: str = ""
    id_system: IdSystem = ""
    email: str = ""
    # The same on all of one student's results, and on no one else's in the run.
    student_key: str = ""
    submission: str
    status: Status
    score: float | None
    max_score: float
    # Why nothing was run, or why a run earned nothing.
    message: str = ""
    # The line to blame, or else the function's own.
    location: Location | None = None
    cases: list[CaseResult] = []
    counterexample: Counterexample | None = None
    hints: list[str] = []
    notes: list[str] = []
    # The same for submissions that are wrong in the same way.
    behaviour: str = ""
    public_only: bool
    confined: bool
    seed: int
    version: str
    suite_hash: str
    submission_hash: str = ""


def rounded_down(points: float) -> float:
    """To two decimals, so that nearly full marks are never shown as full."""
    return math.floor(points * 100 + 1e-6) / 100


def exit_status(results: list[Result]) -> int:
    statuses = {result.status for result in results}
    return 2 if "not_graded" in statuses else int(statuses != {"passed"})
