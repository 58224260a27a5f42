"""What grading one student on one problem came to. Reports read this and nothing else.

It is also the JSON format. No hidden case's values are in it, so any of it may be shown to its student.
"""

import math
from typing import Literal

from msgspec import Struct

from grader.records.failure import Counterexample, Excerpt, FailureKind, Location

FORMAT = 1
Status = Literal["passed", "failed", "missing", "not_graded", "unmarked"]
# Who issued a student's id. A quiz runs the name and the id together, so its digits may begin with the name's last.
IdSystem = Literal["", "canvas", "canvas_quiz", "moodle", "institution", "email"]


class CaseResult(Struct, frozen=True):
    """A named case, or all the generated inputs together."""

    name: str
    kind: Literal["public", "hidden", "generated", "near_miss"]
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
    # What the tests gave, and what a person gave in its place. `score` is the later of these, less `late_penalty`.
    automatic_score: float | None = None
    mark: float | None = None
    comment: str = ""
    changed_since_marked: bool = False
    # When the platform recorded the work, in ISO 8601; and the days begun since it was due, if there is a policy.
    submitted: str | None = None
    days_late: int | None = None
    late_percent: float = 0
    late_penalty: float = 0
    flagged_late: bool = False  # Canvas gives no time, but says LATE
    # Why nothing was run, or why a run earned nothing.
    message: str = ""
    # The line to blame, or else the function's own.
    location: Location | None = None
    # A line that there is evidence against: one that raised, or one where a change makes every visible test pass.
    suspect: Location | None = None
    # The lines of that change, if there is one, and a string that is the same for students who need the same change.
    changed_lines: list[Location] = []
    change_key: str = ""
    # For a failure, the code around the line to look at.
    excerpt: Excerpt | None = None
    cases: list[CaseResult] = []
    counterexample: Counterexample | None = None
    hints: list[str] = []
    notes: list[str] = []
    # The wrong earlier parts that its code uses, and whether the reference's versions stood in for them.
    wrong_parts_used: list[str] = []
    regraded: bool = False
    # For a written part: what was asked, and what the student wrote.
    question: str = ""
    answer: str = ""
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
    statuses = {each.status for each in results if not each.question or None in (each.mark, each.score)}
    return 2 if "not_graded" in statuses else int(not statuses <= {"passed", "unmarked"})
