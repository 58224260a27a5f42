"""A Canvas gradebook export."""

import re
from itertools import chain, takewhile

from grader.errors import GradeError
from grader.records.result import Result
from grader.reports.gradebooks.base import Gradebook, Match, Obstacle, bare_number, decimal, only
from grader.reports.gradebooks.names import agree, ascii_part, words_of
from grader.reports.gradebooks.people import People, Person, id_key
from grader.reports.gradebooks.sheet import Row, Sheet, unnumbered
from grader.reports.text import folded

# A sum that Canvas works out. It may end in the name of a grading period, such as (2027).
_TOTAL = re.compile(r"(.* )?(current|final|override) (score|points|grade|status)( \(.*\))?")
_CLOSED = {"ex": Obstacle.CLOSED, "excused": Obstacle.CLOSED, "n/a": Obstacle.NOT_ASSIGNED}


class CanvasExport(Gradebook):
    description = "a Canvas export (with the columns ID and Section)"

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        return {"id", "section"} <= set(sheet.header)

    def __init__(self, sheet: Sheet, columns: list[int]) -> None:
        super().__init__(sheet, columns)
        (number, *_), names = sheet.find("id"), sheet.find("student", "lastname", "firstname")
        self._points = _points_row(sheet, number)
        ids, logins = sheet.find("sis user id", "integration id"), sheet.find("sis login id")
        self._identity = {number, *names, *ids, *logins, *sheet.find("section", "root account")}
        people = [
            Person(row, " ".join(row[i] for i in names), row[number], [row[i] for i in ids], [row[i] for i in logins])
            for row in sheet.body
            if row is not self._points and any(row[index] for index in self._identity)
        ]
        self._people = People(people)
        for column in columns:
            if not self._takes_scores(column):
                raise GradeError(f"`{sheet.titles[column]}` in {sheet.path} is not an assignment; {self._choices()}")

    def _takes_scores(self, column: int) -> bool:
        points = self._points[column]
        if column in self._identity or points.startswith(("(", "（")):  # "(read only)", in any language
            return False
        return decimal(points) is not None or not _TOTAL.fullmatch(self.sheet.header[column])

    def _assignments(self) -> list[int]:
        numbered = [column for column, title in enumerate(self.sheet.header) if unnumbered(title) != title]
        return list(filter(self._takes_scores, numbered))

    def _choices(self) -> str:
        titles = ", ".join(self.sheet.titles[column] for column in self._assignments())
        return f"choose from {titles}" if titles else "it has no assignments"

    def default_columns(self, titles: dict[str, str]) -> dict[int, list[str]]:
        assignments = self._assignments()
        named = {
            problem: [column for column in assignments if _is_named(self.sheet.header[column], problem, title)]
            for problem, title in titles.items()
        }
        if all(len(columns) == 1 for columns in named.values()):
            return {column: [each for each in named if named[each] == [column]] for (column,) in named.values()}
        # The only assignment is surely the one meant, unless it holds grades or is just one of the problems.
        if len(assignments) == 1 and not any(named.values()) and not self._holds_grades(assignments[0]):
            return {assignments[0]: list(titles)}
        raise GradeError(
            f"say which column of {self.sheet.path} to fill, with --column NAME or --column ID=NAME; {self._choices()}"
        )

    def _holds_grades(self, column: int) -> bool:
        return any(person.row[column] and not self.closed(person.row, column) for person in self._people.everyone)

    def match(self, students: list[Result]) -> list[Match]:
        return [only(self._candidates(student)) for student in students]

    def _candidates(self, student: Result) -> list[Person]:
        if student.id_system == "canvas_quiz":
            return self._quiz_takers(student)
        if student.id_system != "canvas":
            return self._people.from_elsewhere(student)
        # The name must agree too, since a file that only looks like Canvas's may have any number in it.
        name = _name_of(student)
        return [
            each for each in self._people.with_lms_id(student.student_id) if not each.name or agree(name, each.name)
        ]

    def _quiz_takers(self, student: Result) -> list[Person]:
        """A quiz keeps only the ASCII of a name, and joins the id to it, although the name may end in digits."""
        name, digits = _name_of(student), student.student_id
        label = "".join(words_of(name)) + digits
        found = [person for start in range(len(digits)) for person in self._people.with_lms_id(digits[start:])]
        exact = [each for each in found if "".join(words_of(ascii_part(each.name))) + id_key(each.lms_id) == label]
        return list(dict.fromkeys(exact)) or [
            each for each in self._people.with_lms_id(digits) if not each.name or agree(name, each.name)
        ]

    def maximum(self, column: int) -> str:
        return self._points[column]

    def number(self, text: str) -> float | None:
        # Canvas writes two decimals, so three digits after a separator were put there by a spreadsheet.
        digits = bare_number(text)
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", digits):
            return float(digits.replace(",", "")) if self.sheet.delimiter == "," else None
        return None if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits) else decimal(text)

    def closed(self, row: Row, column: int) -> Obstacle | None:
        return _CLOSED.get(folded(row[column]))


def _points_row(sheet: Sheet, id_column: int) -> Row:
    """The row called Points Possible or, if that label is lost, the row of numbers above the first student."""
    labelled = (row for row in sheet.body if "points possible" in map(folded, row.cells))
    above = takewhile(lambda row: not row[id_column], sheet.body[:2])
    numbers = (row for row in above if not row[sheet.find("section")[0]] and any(map(decimal, row.cells)))
    return next(chain(labelled, numbers), Row([], "", 0))


def _name_of(student: Result) -> str:
    """A student of whose name the download kept nothing is called by their id."""
    return "" if student.student == student.student_id else student.student


def _is_named(column: str, problem: str, title: str) -> bool:
    """Whether the whole of a column's title is the problem's title, its id, or both, as in "Problem 3: Gradients"."""
    number = rf"((problem|exercise|p)[ _#-]*)?{re.escape(folded(problem))}"
    name = re.escape(folded(title))
    return bool(re.fullmatch(rf"{name}|{number}([ :.–—-]+{name})?", unnumbered(column)))
