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
from grader.records.result import FORMAT, Result
from grader.reports import terminal
from grader.reports.destinations import Destinations
from grader.system.files import write_whole


def as_json(results: list[Result], unassigned: list[str]) -> bytes:
    return msgspec.json.encode({"format": FORMAT, "results": results, "unassigned": unassigned}) + b"\n"


class Outputs:
    def __init__(self, destinations: Destinations, columns: list[str], *, overwrite: bool) -> None:
        self.to = destinations
        if (destinations.gradebook and not destinations.csv) or (columns and not destinations.gradebook):
            raise GradeError("--column needs --gradebook to read, and --gradebook needs --csv to write")
        if overwrite and not destinations.gradebook:
            raise GradeError("--overwrite replaces grades in a gradebook, so it needs --gradebook")
        self.filler = None
        if destinations.gradebook:
            from grader.reports.gradebooks.filling import Filler

            self.filler = Filler(Path(destinations.gradebook), columns, overwrite=overwrite)

    def choose_columns(self, titles: dict[str, str]) -> None:
        """Settles where each problem's score goes in the gradebook, from the problems' titles by id."""
        if self.filler:
            self.filler.choose_columns(titles)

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

    def write(self, results: list[Result], unassigned: list[str]) -> None:
        """`unassigned` are the files in the class that are no student's."""

        def show() -> None:
            terminal.display([*terminal.report(results), *terminal.unassigned_files(unassigned)])

        if os.environ.get("GITHUB_ACTIONS") == "true":
            from grader.reports import github

            github.report(results, show)
        else:
            show()
        if self.to.json:
            write_whole(Path(self.to.json), as_json(results, unassigned))
        if self.to.junit:
            from grader.reports.junit import as_junit

            write_whole(Path(self.to.junit), as_junit(results))
        if self.to.html:
            from grader.reports.html import write_pages

            write_pages(results, Path(self.to.html))
        if self.to.csv and self.filler:
            data, remarks = self.filler.filled(results)
            write_whole(Path(self.to.csv), data)
            terminal.display(["", terminal.labelled("Gradebook", "bold blue", remarks)])
        elif self.to.csv:
            from grader.reports.csv import as_csv

            write_whole(Path(self.to.csv), as_csv(results))
