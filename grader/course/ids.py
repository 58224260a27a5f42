"""Problems by their ids: which were asked for, and in what order they come."""

from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GradeError, suggestion
from grader.records.exercise import Exercise
from grader.records.suite import Suite


def names_of(suite: Suite) -> list[str]:
    """What `--problem` may call it."""
    return [suite.id, suite.part.assignment] if suite.part else [suite.id]


def refuse_shared_ids(course: list[Exercise], paths: list[Path]) -> None:
    """`paths` has each one's file."""
    files: dict[str, Path] = {}
    for path, each in zip(paths, course):
        # A kit has a file for each part of an assignment.
        for name in names_of(each.suite) if each.spec else [each.suite.id]:
            if (first := files.setdefault(name, path)) != path:
                raise GradeError(f"{first} and {path} have the same id, {name}; give one another `id`")


def by_assignment(course: list[Exercise]) -> list[list[Exercise]]:
    """The parts of each assignment together, and each other problem alone."""
    groups: dict[str, list[Exercise]] = {}
    for each in course:
        groups.setdefault(names_of(each.suite)[-1], []).append(each)
    return list(groups.values())


def in_order(course: list[Exercise]) -> list[Exercise]:
    def number(each: Exercise) -> int:
        return each.suite.part.ids.index(each.suite.id) if each.suite.part else 0

    return [each for group in by_assignment(course) for each in sorted(group, key=number)]


def selected(course: list[Exercise], only: Collection[str]) -> list[Exercise]:
    """Those that are named, with the earlier parts on which their grades may depend."""
    known = [name for each in course for name in names_of(each.suite)]
    for name in only:
        if name not in known:
            meant = [each for each in known if each.endswith(f".{name}")]
            advice = f"did you mean `{meant[0]}`?" if meant else suggestion(name, dict.fromkeys(known))
            raise GradeError(f"there is no problem `{name}`; {advice}")
    if not only:
        return course
    chosen = []
    for group in by_assignment(course):
        wanted = [index for index, each in enumerate(group) if set(only).intersection(names_of(each.suite))]
        needed = group[: wanted[-1] + 1] if wanted else []
        chosen += [replace(each, is_wanted=index in wanted) for index, each in enumerate(needed)]
    return chosen
