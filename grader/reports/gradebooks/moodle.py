"""A Moodle grading worksheet, in any language.

Its columns come in a fixed order, by which they are found when the titles are translated: identifier, [name, email
and the like], status, [dates], [group], [marker], grade, maximum or scale, [workflow state], whether it can be changed.
"""

import re
from collections import Counter

from grader.errors import GradeError
from grader.records.result import Result
from grader.reports.gradebooks.base import Gradebook, Match, Obstacle, decimal, only
from grader.reports.gradebooks.moodle_locks import read_locks
from grader.reports.gradebooks.moodle_teams import Teams
from grader.reports.gradebooks.names import agree, words_of
from grader.reports.gradebooks.people import People, Person
from grader.reports.gradebooks.sheet import Row, Sheet

# "Participant 7731", "Teilnehmer/in7731" and the like.
_PARTICIPANT = re.compile(r"(?P<word>[^\d,;]+?)\s*(?P<number>\d+)")
_NAMES = ("full name", "name", "first name", "last name", "surname")


class MoodleWorksheet(Gradebook):
    description = "a Moodle grading worksheet (with Identifier and Grade)"
    takes_comments = True

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        if "identifier" in sheet.header:
            return True
        # Our own CSV begins with "student", and names may end in digits too.
        if len(sheet.header) < 4 or not all(sheet.header[:4]) or sheet.header[0] == "student":
            return False
        matches = [_PARTICIPANT.fullmatch(row[0]) for row in sheet.body]
        return all(matches) and len({match["word"] for match in matches if match}) == 1

    def __init__(self, sheet: Sheet, columns: list[int]) -> None:
        super().__init__(sheet, columns)
        self._is_english = {"identifier", "grade"} <= set(sheet.header)
        self._grade = columns[0] if columns and not self._is_english else sheet.column("Grade")
        if wrong := [column for column in columns if column != self._grade]:
            raise GradeError(
                f"`{sheet.titles[wrong[0]]}` in {sheet.path} is not the column that Moodle reads grades from"
            )
        (self._identifier, *_) = [*sheet.find("identifier"), 0]
        participants = {row: _PARTICIPANT.fullmatch(row[self._identifier]) for row in sheet.body}
        self.people = People([self._person(row, match["number"]) for row, match in participants.items() if match])
        self._anonymous = {"participant", *("".join(words_of(each["word"])) for each in participants.values() if each)}
        rows = [person.row for person in self.people.everyone]
        self._maximum = self._read_maximum(rows)
        self._locked, self.remarks = read_locks(sheet, rows, self._grade, is_english=self._is_english)

    def _person(self, row: Row, number: str) -> Person:
        if self._is_english:
            name = " ".join(row[column] for column in self.sheet.find(*_NAMES))
            ids = [row[column] for column in self.sheet.find("id number")]
            return Person(row, name, number, ids, [row[i] for i in self.sheet.find("email address", "username")])
        # Under blind marking this is the status, which agrees with no name.
        name = row[1] if self._grade > 1 else ""
        return Person(
            row, name, number, [], [row[i] for i in range(2, self._grade) if re.fullmatch(r"\S*[@\d]\S*", row[i])]
        )

    def _read_maximum(self, rows: list[Row]) -> str:
        """The assignment's maximum, which every row repeats. A scale is refused."""
        sheet, titled = self.sheet, self.sheet.find("maximum grade")
        column = titled[0] if titled else self._grade + 1
        texts = list({decimal(row[column]) or row[column]: row[column] for row in rows if row[column]}.values())
        if sheet.find("scale") or any(len(text.splitlines()) > 1 for text in texts):
            raise GradeError(
                f"{sheet.path} is graded on a scale, and a score does not settle which step is earned; "
                "set the assignment's grade type to Point and download the worksheet again"
            )
        if len(texts) == 1 and decimal(texts[0]) is not None:
            return texts[0]
        if titled and texts:
            raise GradeError(f"{sheet.path} should give one number as the maximum grade, not {', '.join(texts[:5])}")
        if rows and not self._is_english:
            title = sheet.titles[self._grade]
            raise GradeError(
                f"`{title}` in {sheet.path} has no maximum after it; name the grade's column with --column"
            )
        return ""

    def default_columns(self, titles: dict[str, str]) -> dict[int, list[str]]:
        return {self._grade: list(titles)}

    def match(self, students: list[Result]) -> list[Match]:
        names = Counter(student.student for student in students if student.id_system == "moodle")
        # Blind marking gives everyone one name, in the language of whoever downloaded the work.
        is_blind = len(names) == 1 and names.total() > 1 and self._has_no_names()
        people = [self._candidates(student, is_blind=is_blind) for student in students]
        named = list(map(self._named, students))
        teams = self._teams(students, named=sum(map(bool, named)))
        members = [teams.members(each.student) if teams else None for each in students]
        are_individuals = sum(map(bool, named)) > sum(map(bool, members))

        def settled(found: list[Person], namesakes: list[Person], team: Match | None) -> Match:
            if not team or (namesakes and are_individuals):
                return only(found)
            # A team's number is not a participant's, but with the name of someone outside the team it may be either.
            is_outside = isinstance(team, list) and any(person.row not in team for person in namesakes)
            return Obstacle.SEVERAL_ROWS if is_outside else team

        return list(map(settled, people, named, members))

    def _named(self, student: Result) -> list[Person]:
        if student.id_system != "moodle":
            return self.people.from_elsewhere(student)
        return [each for each in self.people.with_lms_id(student.student_id) if agree(student.student, each.name)]

    def _candidates(self, student: Result, *, is_blind: bool) -> list[Person]:
        is_anonymous = "".join(words_of(student.student)) in self._anonymous
        if student.id_system == "moodle" and (is_anonymous or is_blind):
            return self.people.with_lms_id(student.student_id)
        return self._named(student)

    def _has_no_names(self) -> bool:
        """In a translated worksheet, whether the second column repeats itself as a status does and names do not."""
        names = [person.name for person in self.people.everyone]
        return not any(names) if self._is_english else 2 * len(set(names)) <= len(names)

    def _teams(self, students: list[Result], named: int) -> Teams | None:
        """The teams, if this is a team assignment. `named` students match a participant by name."""
        if self._is_english:
            return next((Teams(self.people.everyone, column) for column in self.sheet.find("group")), None)
        # The group is just before the grade or the marker, and accounts for more submissions than the names do.
        for column in (self._grade - 2, self._grade - 1):
            if column >= 2:
                teams = Teams(self.people.everyone, column)
                if sum(bool(teams.members(each.student)) for each in students) > named:
                    return teams
        return None

    def maximum(self, column: int) -> str:
        return self._maximum

    def number(self, text: str) -> float | None:
        return decimal(text)  # Moodle never groups thousands, and may show up to five decimals

    def closed(self, row: Row, column: int) -> Obstacle | None:
        return Obstacle.CLOSED if row in self._locked else None
