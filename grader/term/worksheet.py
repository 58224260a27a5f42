"""What Moodle's worksheet says of when work came in and was due. Its times have no zone and no seconds."""

import re
from datetime import tzinfo
from pathlib import Path

from msgspec import Struct

from grader.errors import GradeError
from grader.records.result import Result
from grader.reports.gradebooks import recognise
from grader.reports.gradebooks.base import Obstacle
from grader.reports.gradebooks.moodle import MoodleWorksheet
from grader.reports.gradebooks.people import Person
from grader.reports.gradebooks.sheet import Row
from grader.reports.text import folded
from grader.submissions.times import WrittenTime, read_time
from grader.term.policy import Deadline

_SUBMITTED = "Last modified (submission)"
# A status is several phrases with " - " between them.
_EXTENDED = re.compile(r"extension granted until:?(.*?)(?: - |$)")
_LATE = re.compile(r"\blate(?: - |$)")


class NoTime(Exception):
    """It is not known how late a student's work is. The message completes "since ..."."""


class Participant(Struct, frozen=True):
    """One row. A team has one for each member."""

    submitted: WrittenTime
    # What Moodle has granted: an extension, or an override of the due date.
    extensions: list[Deadline]
    # None if the worksheet has no status.
    is_called_late: bool | None


class Worksheet:
    def __init__(self, book: MoodleWorksheet, zone: tzinfo) -> None:
        self._book, self._sheet, self._zone = book, book.sheet, zone
        self._people = {person.row: person for person in book.people.everyone}
        # The column has overrides, and the assignment's own due date, if any, for everyone else.
        dues = [self._cell(row, "due date").strip("-") for row in self._people]
        times = filter(None, map(read_time, dues)) if all(dues) else ()
        self._usual_due = min((each.start.replace(tzinfo=None) for each in times), default=None)

    def match(self, students: list[Result]) -> list[list[Person] | Obstacle]:
        matches = self._book.sole_matches(students)
        return [each if isinstance(each, Obstacle) else [self._people[row] for row in each] for each in matches]

    def everyone(self) -> list[Person]:
        return list(self._people.values())

    def participant(self, row: Row) -> Participant:
        """Raises NoTime."""
        status, due = folded(self._cell(row, "status")), self._cell(row, "due date")
        if status.startswith("reopened"):
            raise NoTime(f"{self._place(row)} has the time at which Moodle reopened the attempt")
        granted = [self._time(row, found[1]) for found in _EXTENDED.finditer(status)]
        if due.strip("-") and (own := self._time(row, due)).start.replace(tzinfo=None) != self._usual_due:
            granted.append(own)
        deadlines = [Deadline(each.instants(self._zone)[-1], each.length) for each in granted]
        is_called_late = bool(_LATE.search(status)) if status else None
        return Participant(self._time(row, self._cell(row, _SUBMITTED)), deadlines, is_called_late)

    def _time(self, row: Row, text: str) -> WrittenTime:
        if not text.strip("-"):
            raise NoTime(f"{self._place(row)} has no time")
        time = read_time(text)
        if not time or not time.has_clock:
            raise NoTime(f"`{text.strip()[:60]}` in {self._place(row)} is not a time as Moodle writes it in English")
        if not time.instants(self._zone):
            raise NoTime(f"{self._place(row)} has a time that the clocks of {self._zone} skipped")
        return time

    def _cell(self, row: Row, title: str) -> str:
        return next((row[column] for column in self._sheet.find(title.lower())), "")

    def _place(self, row: Row) -> str:
        return f"{self._sheet.path.name}:{row.line}"


def read_worksheet(path: Path, zone: tzinfo | None) -> Worksheet | None:
    """None if it is another LMS's gradebook."""
    kind, sheet = recognise(path)
    if kind is not MoodleWorksheet:
        return None
    sheet.refuse_long_rows()
    if not sheet.find(_SUBMITTED.lower()):
        raise GradeError(
            f"--policy needs the column `{_SUBMITTED}`, which {path} lacks. Times and extensions are read in English "
            "only, so download and upload the worksheet with Moodle set to English"
        )
    if not zone:
        raise GradeError(f"the times in {path} have no offset, so the policy needs a `timezone`")
    return Worksheet(MoodleWorksheet(sheet, []), zone)
