"""What filling in a gradebook needs to know of an LMS."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from enum import Enum

from grader.records.result import Result
from grader.reports.gradebooks.people import Person
from grader.reports.gradebooks.sheet import Row, Sheet
from grader.reports.text import folded


class Obstacle(Enum):
    """Why a student's cell is left as it is."""

    NO_ROW = "no row matches by id and name"
    SEVERAL_ROWS = "several rows match"
    SHARED_ROW = "several submissions match one row"
    NOT_GRADED = "not graded"
    UNMARKED = "a mark is awaited"
    CLOSED = "excused or locked"
    NOT_ASSIGNED = "the cell is N/A (not assigned, or marked anonymously)"
    HOLDS_GRADE = "the cell holds a different grade, which --overwrite would replace"


# The rows that get a student's score: their own, or those of all the members of a team.
Match = list[Row] | Obstacle


class Gradebook(ABC):
    # Completes "this file is not ...".
    description: str
    takes_comments = False

    def __init__(self, sheet: Sheet, columns: list[int]) -> None:
        """`columns` are those that the user named. Raises GradeError if they cannot take a score."""
        self.sheet = sheet
        # What the teacher should know about how the file was read.
        self.remarks: list[str] = []

    @staticmethod
    @abstractmethod
    def recognises(sheet: Sheet) -> bool: ...

    @abstractmethod
    def default_columns(self, titles: dict[str, str]) -> dict[int, list[str]]:
        """The ids of the problems that each column takes, from their titles by id. Raises GradeError if unsure."""

    @abstractmethod
    def match(self, students: list[Result]) -> list[Match]:
        """The rows of each student, given one result of each."""

    def sole_matches(self, students: list[Result]) -> list[Match]:
        """As `match`, but a row that two submissions match is neither's."""
        matches = self.match(students)
        claims = Counter(row for match in matches if isinstance(match, list) for row in match)
        return [
            Obstacle.SHARED_ROW if isinstance(match, list) and any(claims[row] > 1 for row in match) else match
            for match in matches
        ]

    @abstractmethod
    def maximum(self, column: int) -> str:
        """The text of the column's points; empty if the file does not give them."""

    @abstractmethod
    def number(self, text: str) -> float | None:
        """The value of a cell; None if it is not plainly a number."""

    @abstractmethod
    def closed(self, row: Row, column: int) -> Obstacle | None:
        """Why the LMS takes no grade in this cell, if so."""


def only(people: list[Person]) -> Match:
    if len(people) == 1:
        return [people[0].row]
    return Obstacle.SEVERAL_ROWS if people else Obstacle.NO_ROW


def bare_number(text: str) -> str:
    """Less the spaces and apostrophes that group digits, and with the Arabic decimal separator as a comma."""
    return re.sub(r"[\s'’٬]", "", folded(text)).replace("٫", ",")


def decimal(text: str) -> float | None:
    """A number in which a single point or comma is the decimal separator."""
    digits = bare_number(text)
    if re.fullmatch(r"-?(\d+|\d{1,3}(,\d{3})+(?=\.))(\.\d+)?(e\+?\d\d?)?", digits):
        return float(digits.replace(",", ""))
    if re.fullmatch(r"-?(\d+|\d{1,3}(\.\d{3})+),\d+", digits):
        return float(digits.replace(".", "").replace(",", "."))
    return None
