"""Where a run's reports go, and the checks that none replaces an input or another report."""

import os
from collections.abc import Callable, Iterable
from itertools import combinations
from pathlib import Path

from grader.errors import GradeError

_NOT_REPORTS = (".py", ".ipynb", ".yaml", ".yml", ".zip")
# How our JSON, JUnit and CSV reports begin.
_OPENINGS = (
    b'{"format":1,"results":',
    b"<?xml version='1.0' encoding='utf-8'?>\n<testsuites tests=",
    b'\xef\xbb\xbf"student","id",',
)


class Destinations:
    """Raises GradeError for whatever can be refused before the inputs are known."""

    def __init__(
        self, json: str | None, junit: str | None, csv: str | None, html: str | None, gradebook: str | None
    ) -> None:
        self.json, self.junit, self.csv, self.html, self.gradebook = json, junit, csv, html, gradebook
        given = {"--json": json, "--junit": junit, "--csv": csv}
        # A terminal or a pipe is written to and not replaced.
        self._files = {option: path for option, path in given.items() if path and not _is_stream(path)}
        self._pages = _existing_pages(html) if html else []
        for option, path in self._files.items():
            self._check_file(option, path)
        self._refuse_shared_paths()
        # The real paths of what an earlier run wrote, which this one may replace even among the submissions.
        self.earlier_reports = {os.path.realpath(path) for path in self._files.values() if self._is_report(path)}
        if html:
            from grader.reports.html import MARK, refuse_if_taken

            refuse_if_taken(Path(html))
            self.earlier_reports |= {os.path.realpath(page) for page in self._pages if MARK.encode() in _start(page)}

    def _check_file(self, option: str, path: str) -> None:
        if os.path.isdir(path) or Path(path).suffix.lower() in _NOT_REPORTS:
            raise GradeError(f"{path} is not a place for a report; give the name of a new file after the option")
        if self.gradebook and _identity(path) == _identity(self.gradebook):
            raise _replaces_input(option, path)
        if not (option == "--csv" and self.gradebook) and not _is_ours(path) and _is_gradebook(path):
            raise GradeError(
                f"{path} is an LMS's gradebook, which {option} would replace; "
                f"to fill in a copy, give --gradebook {path} and --csv with a new name"
            )

    def _is_report(self, path: str) -> bool:
        return _is_ours(path) or (path == self.csv and bool(self.gradebook) and _is_gradebook(path))

    def _refuse_shared_paths(self) -> None:
        places = list(self._files.items())
        if self.html:
            places += [("--html", os.path.join(self.html, name)) for name in ("index.html", "students")]
        for (first, one), (second, other) in combinations(places, 2):
            if first != second and (_identity(one) == _identity(other) or _within(one, other) or _within(other, one)):
                raise GradeError(f"{first} and {second} would both write {one}; give each a place of its own")

    def refuse_to_replace(self, inputs: Callable[[], Iterable[str]]) -> None:
        """`inputs` gives the files that the run reads, and folders of them. It is called only if a report exists."""
        targets = [*self._files.items(), *(("--html", page) for page in self._pages)]
        existing = [(option, path) for option, path in targets if os.path.isfile(path)]
        if not existing:
            return
        read = {_identity(path) for path in (*inputs(), *filter(None, [self.gradebook]))}
        for option, path in existing:
            real = os.path.realpath(path)
            # An empty file has nothing to lose: the shell or mktemp may just have made it.
            may_go = real in self.earlier_reports or not os.path.getsize(real)
            in_folder = not may_go and any(_identity(str(folder)) in read for folder in Path(real).parents)
            if in_folder or _identity(path) in read:
                raise _replaces_input(option, path)


def _replaces_input(option: str, path: str) -> GradeError:
    return GradeError(f"{option} would replace {path}, which is one of this run's inputs; give it another name")


def _identity(path: str) -> tuple[int, int] | str:
    """The same for every name of one file, whether or not it exists yet."""
    try:
        details = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return details.st_dev, details.st_ino


def _within(path: str, folder: str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _is_stream(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _existing_pages(folder: str) -> list[str]:
    pages = [Path(folder, "index.html"), *Path(folder, "students").glob("*.html")]
    return [str(page) for page in pages if page.is_file()]


def _start(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(2000)


def _is_ours(path: str) -> bool:
    return _start(path).startswith(_OPENINGS)


def _is_gradebook(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    from grader.reports.gradebooks import recognise

    try:
        recognise(Path(path))
    except GradeError:
        return False
    return True
