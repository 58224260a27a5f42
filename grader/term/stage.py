"""The steps between grading and the reports, in order."""

import os
from os import PathLike
from pathlib import Path

from grader.records.result import Result
from grader.term.changes import changes_since, read_earlier
from grader.term.marks import Marks


class Term:
    """Its files are read at once, so that a fault in one is found before anyone is graded."""

    def __init__(
        self, *, marks: str | PathLike[str] | None, since: str | PathLike[str] | None, is_whole_course: bool
    ) -> None:
        self._marks = Marks(Path(marks), is_whole_course=is_whole_course) if marks else None
        self._earlier = read_earlier(Path(since)) if since else None
        # What the instructor should know, by the label that it goes under.
        self.remarks: dict[str, list[str]] = {}

    def own_files(self) -> set[str]:
        """The real paths of those that are no student's work, and that no report may replace."""
        return set(map(os.path.realpath, self._marks.files() if self._marks else []))

    def final(self, results: list[Result]) -> list[Result]:
        if self._marks:
            results, self.remarks["Marks"] = self._marks.applied_to(results)
        if self._earlier is not None:
            self.remarks["Changed"] = changes_since(self._earlier, results)
        return results
