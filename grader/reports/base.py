"""What a report does. One that is a single file need only define `opening` and `contents`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from grader.errors import GradeError
from grader.records.result import Result
from grader.system.files import write_whole

if TYPE_CHECKING:
    from grader.records.comparison import Comparison

_NOT_REPORTS = (".py", ".ipynb", ".yaml", ".yml", ".zip")


class ReportOptions(Struct, frozen=True):
    gradebook: str | None
    columns: list[str]
    overwrite: bool


class Report:
    # How its file begins, by which a later run knows it for ours.
    opening: ClassVar[bytes]
    # What its remarks are shown under.
    label: ClassVar[str] = "Note"

    def __init__(self, option: str, path: str, options: ReportOptions) -> None:
        self.option, self.path, self.options = option, path, options

    def places(self) -> list[str]:
        """The files and folders that it writes. A terminal or a pipe is written to and not replaced, so is left out."""
        is_stream = os.path.exists(self.path) and not os.path.isfile(self.path) and not os.path.isdir(self.path)
        return [] if is_stream else [self.path]

    def existing_files(self) -> list[str]:
        """Those that it would replace or remove."""
        return list(filter(os.path.isfile, self.places()))

    def is_earlier_report(self, path: str) -> bool:
        return start_of(path).startswith(self.opening)

    def check_path(self) -> None:
        """Raises GradeError if its path is surely a mistake."""
        if os.path.isdir(self.path) or Path(self.path).suffix.lower() in _NOT_REPORTS:
            raise GradeError(f"{self.path} is not a place for a report; give the name of a new file after the option")
        for path in self.existing_files():
            if not self.is_earlier_report(path) and is_gradebook(path):
                raise GradeError(
                    f"{path} is an LMS's gradebook, which {self.option} would replace; "
                    f"to fill in a copy, give --gradebook {path} and --csv with a new name"
                )

    def prepare(self, titles: dict[str, str]) -> None:
        """Raises GradeError for whatever can be refused before grading, given the problems' titles by id."""

    def include(self, comparison: "Comparison") -> None:
        """Offers it the class's similar code, which only a report for staff may show."""

    def contents(self, results: list[Result], unassigned: list[str]) -> bytes:
        """`unassigned` are the files in the class that are no student's."""
        raise NotImplementedError

    def write(self, results: list[Result], unassigned: list[str]) -> list[str]:
        """Gives any remarks for the instructor."""
        write_whole(Path(self.path), self.contents(results, unassigned))
        return []


def start_of(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(2000)


def is_gradebook(path: str) -> bool:
    from grader.reports.gradebooks import recognise

    try:
        recognise(Path(path))
    except GradeError:
        return False
    return True
