"""Everything that a grading run writes. What can be checked is checked before any grading."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec

from grader.errors import GradeError
from grader.files import write_whole
from grader.reports import terminal
from grader.result import FORMAT, Result


def as_json(results: list[Result]) -> bytes:
    return msgspec.json.encode({"format": FORMAT, "results": results}) + b"\n"


class Outputs:
    def __init__(
        self,
        json: str | None,
        junit: str | None,
        csv: str | None,
        html: str | None,
        gradebook: str | None,
        columns: list[str],
    ) -> None:
        self.json, self.junit, self.csv, self.html = json, junit, csv, html
        if (gradebook and not csv) or (columns and not gradebook):
            raise GradeError("--column needs --gradebook to read, and --gradebook needs --csv to write")
        for path in filter(None, (json, junit, csv)):
            if os.path.isdir(path) or Path(path).suffix.lower() in (".py", ".ipynb", ".yaml", ".yml", ".zip"):
                raise GradeError(f"{path} is not a place for a report; give the name of a new file after the option")
        if html:
            from grader.reports.html import refuse_if_taken

            refuse_if_taken(Path(html))
        if csv and not gradebook and os.path.isfile(csv):
            from grader.reports.spreadsheet import refuse_lms_file

            refuse_lms_file(Path(csv))
        self.gradebook = None
        if gradebook:
            from grader.reports.lms import Gradebook

            self.gradebook = Gradebook(Path(gradebook), columns)

    @contextmanager
    def progress(self) -> Iterator[Callable[[int, int], None]]:
        """A bar on a terminal, once a run has gone on long enough to want one."""
        started, lock, bars = time.monotonic(), Lock(), list[Any]()

        def update(done: int, total: int) -> None:
            with lock:
                if not bars and done < total and time.monotonic() - started > 0.5 and sys.stderr.isatty():
                    from rich.console import Console
                    from rich.progress import MofNCompleteColumn, Progress

                    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
                    bars.append(stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True)))
                    bars[0].add_task("Grading", total=total)
                for bar in bars:
                    bar.update(0, completed=done)

        with ExitStack() as stack:
            yield update

    def write(self, results: list[Result]) -> None:
        if os.environ.get("GITHUB_ACTIONS") == "true":
            from grader.reports import github

            github.report(results, lambda: terminal.display(terminal.report(results)))
        else:
            terminal.display(terminal.report(results))
        if self.json:
            write_whole(Path(self.json), as_json(results))
        if self.junit:
            from grader.reports.junit import as_junit

            write_whole(Path(self.junit), as_junit(results))
        if self.html:
            from grader.reports.html import write_pages

            write_pages(results, Path(self.html))
        if self.csv and self.gradebook:
            data, remarks = self.gradebook.filled(results)
            write_whole(Path(self.csv), data)
            terminal.display(["", terminal.labelled("Gradebook", "bold blue", remarks)])
        elif self.csv:
            from grader.reports.spreadsheet import as_csv

            write_whole(Path(self.csv), as_csv(results))
