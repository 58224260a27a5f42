"""A class's results in the terminal."""

from collections import Counter
from collections.abc import Callable, Iterator

from rich.console import RenderableType
from rich.text import Text

from grader.records.result import Result
from grader.reports import text as words
from grader.reports.groups import description, groups_of
from grader.reports.screen import COLOURS, grid, mark, prose
from grader.reports.text import one_line, points

# A larger class is listed by the students who need a look; rich takes a second for 2,000 rows.
LISTED = 300
# The results whose messages the instructor should read, by heading.
_NAMED: dict[str, Callable[[Result], bool]] = {
    "Not graded": lambda result: result.status == "not_graded",
    "Scored 0 as missing, although something was handed in": words.is_missing_despite_files,
    "Graded, with a remark": lambda result: _has_own_remark(result) and result.status != "not_graded",
}


def class_summary(students: list[list[Result]], results: list[Result]) -> Iterator[RenderableType]:
    labelled_students = list(zip(map(one_line, words.labels_of(students)), students))
    yield from _scores(labelled_students)
    if common := [group for group in groups_of(results) if len(group) > 1][:5]:
        yield Text("\nCommon mistakes", "bold")
        mistakes = grid("", "", "")
        for group in common:
            mistakes.add_row(f"{len(group)} students", Text(one_line(group[0].problem)), prose(description(group)))
        mistakes.columns[0].no_wrap = mistakes.columns[1].no_wrap = True
        yield mistakes
    late = [(label, words.lateness(own)) for label, own in labelled_students]
    yield from _section("Late", [f"{label}: {line}" for label, line in late if line])
    for heading, belongs in _NAMED.items():
        named = [(label, each) for label, own in labelled_students for each in own if belongs(each)]
        yield from _section(heading, [f"{label} on {each.problem}: {each.message}" for label, each in named])
    yield from _section(
        "Graded apart, although the name or id is the same",
        [
            f"{group[0][0].student}: {', '.join(own[0].submission for own in group)}"
            for group in words.look_alikes(students)
        ],
    )
    counts = Counter[str](result.status for result in results)
    tally = ", ".join(f"{counts[status]:,} {status.replace('_', ' ')}" for status in COLOURS if counts[status])
    problems = "1 problem" if len(students[0]) == 1 else f"{len(students[0])} problems"
    yield Text(f"\n{len(students):,} students, {problems}: {tally}", "bold")


def _scores(students: list[tuple[str, list[Result]]]) -> Iterator[RenderableType]:
    problems = [one_line(result.problem) for result in students[0][1]]
    assignment, dot, _ = problems[0].rpartition(".")
    if dot and all(problem.startswith(f"{assignment}.") for problem in problems):
        problems = [problem.removeprefix(f"{assignment}.") for problem in problems]
    several, wide = len(problems) > 1, len(problems) > 6
    table = grid("student", *([] if wide else problems), *(["total"] if several else []), "", header=True)
    listed = students
    if len(students) > LISTED:
        listed = [(label, own) for label, own in students if not all(map(words.is_fine, own))][:LISTED]
    for label, own in listed:
        cells = [] if wide else [Text(words.cell_of(result), COLOURS[result.status]) for result in own]
        if several:
            cells.append(Text(_total(own), "bold"))
        statuses = [each.status for each in own if each.status != "unmarked" and not each.question]
        passed, tested = statuses.count("passed"), len(statuses)
        table.add_row(Text(label), *cells, Text(f"{passed} of {tested} passed") if wide else mark(passed == tested))
    yield table
    if len(students) > LISTED:
        yield Text(f"{len(students) - len(listed):,} more are not listed; --csv and --html have everyone.", "dim")


def _total(own: list[Result]) -> str:
    """With a plus if marks are still to be added."""
    marked = [result for result in own if result.status != "unmarked"]
    total = points(words.total_of(marked))
    return f"{total}+" if total and len(marked) < len(own) else total or "-"


def _has_own_remark(result: Result) -> bool:
    """One that its group of mistakes does not already make."""
    is_repeated = result.behaviour and result.message.startswith(result.behaviour)
    return bool(result.cases and result.message and not is_repeated)


def _section(heading: str, lines: list[str]) -> Iterator[RenderableType]:
    if lines:
        yield Text(f"\n{heading}", "bold magenta")
        yield from map(prose, lines[:LISTED])
    if len(lines) > LISTED:
        yield Text(f"{len(lines) - LISTED:,} more are not listed; --json has them all.", "dim")


def unassigned_files(paths: list[str]) -> Iterator[RenderableType]:
    yield from _section("Not taken for any student's work", list(map(one_line, paths)))
