"""The checks that no report replaces one of the run's inputs, or another report."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations
from pathlib import Path

from grader.errors import GradeError
from grader.reports.base import Report


def check_paths(reports: Sequence[Report], gradebooks: list[str]) -> set[str]:
    """Gives the real paths of what an earlier run wrote, which this one may replace even among the submissions."""
    refuse_to_replace(reports, gradebooks, ())
    refuse_shared_paths(reports)
    for report in reports:
        report.check_path()
    return {
        os.path.realpath(path)
        for report in reports
        for path in report.existing_files()
        if report.is_earlier_report(path)
    }


def check_inputs_are_safe(
    reports: Sequence[Report], inputs: Callable[[], Iterable[str]], earlier_reports: Collection[str]
) -> None:
    """Listing the inputs is slow for a class, so it is done only if a file would be replaced."""
    if any(report.existing_files() for report in reports):
        refuse_to_replace(reports, inputs(), earlier_reports)
    for report in reports:
        refuse_to_replace_others_files(report)


def refuse_shared_paths(reports: Sequence[Report]) -> None:
    places = [(report.option, place) for report in reports for place in report.places()]
    for (first, one), (second, other) in combinations(places, 2):
        if first != second and (_identity(one) == _identity(other) or _within(one, other) or _within(other, one)):
            raise GradeError(f"{first} and {second} would both write {one}; give each a place of its own")


def refuse_to_write(reports: Sequence[Report], paths: Iterable[str]) -> None:
    """Whether or not the files exist yet."""
    kept = set(map(_identity, paths))
    for report in reports:
        for place in report.places():
            if _identity(place) in kept:
                raise GradeError(f"{report.option} would replace {place}, which another option names; give it another")


def refuse_to_replace(reports: Sequence[Report], inputs: Iterable[str], earlier_reports: Collection[str]) -> None:
    """`inputs` are files that the run reads, and folders of them. An earlier report in such a folder may go."""
    read = set(map(_identity, inputs))
    for report in reports:
        for path in report.existing_files():
            real = os.path.realpath(path)
            # An empty file has nothing to lose: the shell or mktemp may just have made it.
            may_go = real in earlier_reports or not os.path.getsize(real)
            in_folder = not may_go and any(_identity(str(folder)) in read for folder in Path(real).parents)
            if in_folder or _identity(path) in read:
                message = f"{report.option} would replace {path}, which is one of this run's inputs"
                raise GradeError(f"{message}; give it another name")


def refuse_to_replace_others_files(report: Report) -> None:
    """Only an empty file or an earlier report may go. /dev/stdout is never replaced, even if it leads to a file."""
    path = report.path
    if not os.path.isfile(path) or not os.path.getsize(path) or path.startswith(("/dev/std", "/dev/fd/")):
        return
    if not report.is_earlier_report(path):
        raise GradeError(
            f"{report.option} would replace {path}, which is not one of its reports; remove it, or give another name"
        )


def _identity(path: str) -> tuple[int, int] | str:
    """The same for every name of one file, whether or not it exists yet."""
    try:
        details = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return details.st_dev, details.st_ino


def _within(path: str, folder: str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
