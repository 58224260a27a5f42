"""`--policy`: charges each student by the time that their platform recorded, never by a file's own date."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GradeError
from grader.records.result import Result
from grader.reports.gradebooks.base import Obstacle
from grader.reports.gradebooks.people import Person
from grader.reports.text import by_student, labels_of, one_line, points
from grader.submissions.times import SECOND
from grader.term.extensions import by_student_key
from grader.term.penalty import charged
from grader.term.policy import EXEMPT, Deadline, Extension, read_policy
from grader.term.worksheet import NoTime, Worksheet, read_worksheet

_CANVAS = ("canvas", "canvas_quiz")
# The work of these may have a row in Moodle's worksheet that tells when it came in.
_IN_WORKSHEET = ("moodle", "")


class _Arrival(Struct, frozen=True):
    """A student's work came in at one of these times, and was due at one of these: a team's members may differ."""

    times: list[datetime]
    deadlines: list[Deadline]
    is_called_late: bool | None = None


class LateWork:
    def __init__(self, policy: Path, gradebook: Path | None) -> None:
        self.path, self._policy, self._gradebook = policy, read_policy(policy), gradebook
        self._worksheet: Worksheet | None = None
        # Students' labels, by what the instructor should check about them.
        self._doubts: dict[str, list[str]] = defaultdict(list)

    def applied_to(self, results: list[Result]) -> tuple[list[Result], list[str]]:
        """The results less their penalties, and how the policy was read."""
        students = by_student(results)
        matches = self._matches([own[0] for own in students])
        people = {key: match for key, match in matches.items() if isinstance(match, list)}
        everyone = self._worksheet.everyone() if self._worksheet else []
        self._refuse_if_no_times(results, people)
        extensions, unused = by_student_key(self._policy.extensions, results, people, everyone)
        for extension in unused:
            self._doubts["Has an extension, and no work in this run"].append(extension.student)
        final, labels = [], labels_of(students)
        for own, label in zip(students, labels):
            key = own[0].student_key
            final.append(self._final(own, label, matches.get(key), extensions.get(key)))
        self._note_split_groups(final, labels, extensions)
        return [result for own in final for result in own], self._summary(final)

    def doubts(self) -> list[str]:
        return [one_line(f"{doubt}: {', '.join(labels)}") for doubt, labels in self._doubts.items()]

    def _matches(self, students: list[Result]) -> dict[str, list[Person] | Obstacle]:
        """By `student_key`. The worksheet is read only if someone's time is to come from it."""
        students = [each for each in students if each.id_system in _IN_WORKSHEET and not each.submitted]
        if students and self._gradebook:
            self._worksheet = read_worksheet(self._gradebook, self._policy.zone if self._policy.has_timezone else None)
        matches = self._worksheet.match(students) if self._worksheet else []
        return {each.student_key: match for each, match in zip(students, matches)}

    def _refuse_if_no_times(self, results: list[Result], people: dict[str, list[Person]]) -> None:
        if any(each.submitted for each in results):
            return
        reasons = []
        for found in people.values():
            try:
                self._from_worksheet(found, self._policy.due)
                return
            except NoTime as error:
                reasons.append(str(error))
        if reasons:
            advice = f"{reasons[0]}. Give the worksheet just as it was downloaded"
        elif self._worksheet:
            advice = f"no submission matches a row of {self._gradebook}"
        elif any(each.id_system in _CANVAS for each in results):
            advice = "Canvas's download says only LATE, which is flagged without --policy; set the penalty in Canvas"
        else:
            advice = "they come from a Gradescope export, or from Moodle's worksheet as --gradebook, never from a file"
        raise GradeError(one_line(f"there are no times to apply {self.path} to: {advice}"))

    def _final(
        self, own: list[Result], label: str, match: list[Person] | Obstacle | None, extension: Extension | None
    ) -> list[Result]:
        policy = self._policy
        if own[0].id_system in _CANVAS:
            self._doubts["Nothing was taken, since Canvas gives no times"].append(label)
            return own
        deadline = extension.deadline if extension else policy.due
        if not deadline:
            return [replace(each, days_late=0) for each in own]
        try:
            arrival = self._arrival(own[0], match, deadline)
            days = self._days(arrival)
        except NoTime as error:
            self._doubts[f"No usable time; correct it, or list the student under `extensions` as {EXEMPT}"].append(
                label
            )
            return [_withheld(each, str(error)) for each in own]
        time, due = arrival.times[0], min(arrival.deadlines)
        if due > deadline:
            self._doubts["Moodle's own extension or override was used"].append(f"{label} ({policy.shown(due)})")
        if (days and arrival.is_called_late is False) or (
            arrival.is_called_late and time < due.start and not extension
        ):
            doubt = "Moodle's status disagrees on who is late, so its due date or time zone is not the policy's"
            self._doubts[doubt].append(label)
        submitted, percent = time.astimezone(policy.zone).isoformat(), policy.percent(days)
        return [
            replace(each, submitted=submitted, days_late=days, late_percent=float(percent))
            for each in charged(own, percent)
        ]

    def _arrival(self, student: Result, match: list[Person] | Obstacle | None, deadline: Deadline) -> _Arrival:
        if student.submitted:
            return _Arrival([datetime.fromisoformat(student.submitted)], [deadline])
        if match is None:
            raise NoTime("no platform gave a time for it")
        if isinstance(match, Obstacle):
            raise NoTime(f"in the worksheet, {match.value}")
        return self._from_worksheet(match, deadline)

    def _from_worksheet(self, people: list[Person], deadline: Deadline) -> _Arrival:
        assert self._worksheet
        rows = [self._worksheet.participant(person.row) for person in people]
        times = [
            time
            for row in rows
            for start in row.submitted.instants(self._policy.zone)
            for time in (start, start + row.submitted.length - SECOND)
        ]
        return _Arrival(times, [max([deadline, *row.extensions]) for row in rows], rows[0].is_called_late)

    def _days(self, arrival: _Arrival) -> int:
        """Raises NoTime unless every reading comes to the same."""
        times, deadlines = (min(arrival.times), max(arrival.times)), set(arrival.deadlines)
        days = {self._policy.days_late(time, deadline) for time in times for deadline in deadlines}
        if len(days) == 1:
            return days.pop()
        cause = "the team's members have different deadlines" if len(deadlines) > 1 else "its time is not exact enough"
        raise NoTime(f"{cause} to tell {min(days)} from {max(days)} days late")

    def _note_split_groups(self, final: list[list[Result]], labels: list[str], granted: dict[str, Extension]) -> None:
        """Gradescope's group shares its files, but an extension is one person's."""
        extended = {own[0].submission: own[0].days_late or 0 for own in final if own[0].student_key in granted}
        for (first, *_), label in zip(final, labels):
            days = first.days_late or 0
            if first.student_key not in granted and days > extended.get(first.submission, days):
                self._doubts["Charged, although another member of the group has an extension"].append(label)

    def _summary(self, final: list[list[Result]]) -> list[str]:
        policy, late = self._policy, sum(bool(own[0].days_late) for own in final)
        grace = f", with {points(policy.grace.total_seconds() / 60)} minutes' grace" if policy.grace else ""
        lines = [f"On time until {policy.shown(policy.due)}{grace}; {late:,} of {len(final):,} were late."]
        if self._worksheet:
            lines.append(
                f"The worksheet's times were read as {policy.zone}; Moodle writes them in your profile's zone."
            )
        return lines


def _withheld(result: Result, reason: str) -> Result:
    """A score of nothing is the same on any day."""
    if not result.score:
        return result
    message = f"it earned {points(result.score)}, but the late policy cannot be applied, since {reason}"
    return replace(result, status="not_graded", score=None, message="; ".join(filter(None, [message, result.message])))
