"""The steps between grading and the reports, in order."""

import os
import warnings
from os import PathLike
from pathlib import Path

from grader.records.result import Result
from grader.term.changes import changes_since, read_earlier
from grader.term.marks import Marks

OptionalPath = str | PathLike[str] | None


class Term:
    """Its files are read at once, so that a fault in one is found before anyone is graded."""

    def __init__(
        self,
        marks: OptionalPath,
        policy: OptionalPath,
        gradebook: OptionalPath,
        since: OptionalPath = None,
        *,
        is_whole_course: bool,
    ) -> None:
        self._marks = Marks(Path(marks), is_whole_course=is_whole_course) if marks else None
        self._late = None
        if policy:
            from grader.term.late import LateWork  # which loads YAML

            self._late = LateWork(Path(policy), Path(gradebook) if gradebook else None)
        self._earlier = read_earlier(Path(since)) if since else None
        # What the instructor should know, by the label that it goes under.
        self.remarks: dict[str, list[str]] = {}

    def own_files(self) -> set[str]:
        """The real paths of those that are no student's work, and that no report may replace."""
        paths = self._marks.files() if self._marks else []
        if self._late:
            paths.append(self._late.path)
        return set(map(os.path.realpath, paths))

    def final(self, results: list[Result]) -> list[Result]:
        if self._marks:
            results, self.remarks["Marks"] = self._marks.applied_to(results)
        if self._late:
            results, summary = self._late.applied_to(results)
            self.remarks["Policy"] = summary + self._late.doubts()
        if self._earlier is not None:
            self.remarks["Changed"] = changes_since(self._earlier, results)
        return results

    def final_with_warnings(self, results: list[Result]) -> list[Result]:
        """For the caller of `grade()`, who sees no remarks."""
        results = self.final(results)
        for doubt in self._late.doubts() if self._late else []:
            warnings.warn(doubt, stacklevel=3)
        return results
