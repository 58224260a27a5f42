"""Everything that a grading run writes. What can be checked is checked before any grading."""

import os
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from grader.errors import GradeError
from grader.records.result import Result
from grader.reports import screen, terminal
from grader.reports.base import Report, ReportOptions
from grader.reports.destinations import check_inputs_are_safe, check_paths, refuse_to_write

if TYPE_CHECKING:
    from grader.records.comparison import Comparison


class Outputs:
    def __init__(self, paths: dict[str, str], options: ReportOptions) -> None:
        """`paths` has where each report goes, by its name in REPORTS."""
        if (options.gradebook and "csv" not in paths) or (options.columns and not options.gradebook):
            raise GradeError("--column needs --gradebook to read, and --gradebook needs --csv to write")
        if options.overwrite and not options.gradebook:
            raise GradeError("--overwrite replaces grades in a gradebook, so it needs --gradebook")
        self.reports: list[Report] = [
            import_module(f"grader.reports.{name}").Writer(f"--{name}", path, options) for name, path in paths.items()
        ]
        self.earlier_reports = check_paths(self.reports, [options.gradebook] if options.gradebook else [])

    def prepare(self, titles: dict[str, str], inputs: Callable[[], Iterable[str]], kept: Iterable[str]) -> None:
        """Given the problems' titles by id, and a way to list what the run reads, which is slow for a class.

        `kept` are other files that the run reads or writes.
        """
        refuse_to_write(self.reports, kept)
        check_inputs_are_safe(self.reports, inputs, self.earlier_reports)
        for report in self.reports:
            report.prepare(titles)

    def include(self, comparison: "Comparison") -> None:
        for report in self.reports:
            report.include(comparison)

    def write(self, results: list[Result], unassigned: list[str], remarks: dict[str, list[str]]) -> None:
        """`unassigned` are the files in the class that are no student's. `remarks` are shown under their labels."""
        if os.environ.get("GITHUB_ACTIONS") == "true":
            from grader.reports import github

            github.report(results, unassigned)
        else:
            terminal.show(results, unassigned)
        for label, lines in remarks.items():
            screen.remark(label, lines)
        for report in self.reports:
            screen.remark(report.label, report.write(results, unassigned))
