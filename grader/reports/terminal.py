"""The report in a terminal. Students' text is only ever wrapped in Text, which reads no markup."""

import sys
from collections import Counter
from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader.records.result import Counterexample, Result
from grader.reports import text as words
from grader.reports.text import emit, one_line, points, printable

COLOURS = {"passed": "green", "failed": "red", "missing": "yellow", "not_graded": "magenta"}
PRINTED_LINES = 4
# A larger class is listed by the students who need a look; rich takes a second for 2,000 rows.
LISTED = 300


def console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def display(parts: Iterator[RenderableType] | list[RenderableType], screen: Console | None = None) -> None:
    screen = screen or console()
    with screen.capture() as captured:
        for part in parts:
            # A line of code is left for the terminal to wrap, so that it can be pasted.
            screen.print(part, soft_wrap=isinstance(part, Text) and bool(part.no_wrap))
    emit("".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines()), sys.stdout)


def mark(right: bool) -> Text:
    fancy = (sys.stdout.encoding or "").lower().startswith("utf")
    return Text("✓" if fancy else "+", "green") if right else Text("✗" if fancy else "x", "bold red")


def prose(text: str, style: str = "") -> Text:
    """What is in backticks is shown as code."""
    styled = Text(printable(text), style)
    styled.highlight_regex(r"`[^`\n]+`", "cyan")
    return styled


def grid(*columns: str, header: bool = False) -> Table:
    table = Table(box=None, show_header=header, header_style="dim", pad_edge=False, padding=(0, 1))
    for name in columns:
        table.add_column(name, overflow="fold")
    return table


def indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)


def labelled(label: str, style: str, texts: list[str]) -> Table:
    table = grid("", "")
    table.columns[0].no_wrap = True
    for text in texts:
        table.add_row(Text(label, style), prose(text))
    return table


def report(results: list[Result]) -> Iterator[RenderableType]:
    students = words.by_student(results)
    if len(students) > 1:
        yield from _class(students, results)
    else:
        for index, result in enumerate(results):
            if index:
                yield ""
            yield from _one(result, brief=len(results) > 1)
        if len(results) > 1:
            total = f"{points(words.total_of(results)) or '-'}/{points(sum(each.max_score for each in results))}"
            yield Text(f"\nTotal {total}", "bold")
    caveats = [words.PUBLIC_ONLY] if results[0].public_only else []
    if not results[0].confined:
        caveats.append(words.UNCONFINED)
    if caveats:
        yield Text("\n" + " ".join(caveats), "dim")


def _one(result: Result, *, brief: bool) -> Iterator[RenderableType]:
    colour = COLOURS[result.status]
    yield Text.assemble(
        (f" {words.VERDICTS[result.status]} ", f"bold reverse {colour}"),
        (f" {words.score_of(result)} ", f"bold {colour}"),
        (f" {one_line(result.problem)}: {one_line(result.title)} ", "bold"),
        (f" {one_line(result.submission)}", "dim"),
    )
    if result.cases and not (brief and result.status == "passed"):
        yield from ("", indented(_cases(result)))
    if result.message:
        yield from ("", indented(prose(words.located(result))))
        if result.location and not result.cases:
            yield Text(f"    {printable(result.location.source)}", "dim")
    if result.counterexample:
        yield from _counterexample(result.counterexample)
    elif result.cases and result.status == "failed":
        yield from ("", indented(Text("Only hidden cases fail, and their inputs are not shown.")))
    for label, style, texts in (("Hint", "bold yellow", result.hints), ("Note", "bold blue", result.notes)):
        if texts:
            yield from ("", labelled(label, style, texts))


def _cases(result: Result) -> Table:
    table = grid("", "", "", "")
    table.columns[2].justify = "right"
    table.columns[0].no_wrap = table.columns[2].no_wrap = True
    table.columns[1].no_wrap = all(len(case.name) < 30 for case in result.cases)
    # An exception that every case raises is given once, below.
    shown = {result.counterexample.reason} if result.counterexample else set()
    for case in result.cases:
        reason = case.reason.partition(":")[0] if case.reason in shown or len(case.reason) > 120 else case.reason
        reason = "wrong shape or type" if " expected" in reason and result.counterexample else reason
        reason = reason.partition(" (answers must")[0]
        shown.add(case.reason)
        table.add_row(
            mark(case.ok),
            Text(one_line(words.name_of(case))),
            f"{points(case.score)}/{points(case.max_score)}",
            prose(reason, "dim"),
        )
    return table


def _counterexample(example: Counterexample) -> Iterator[RenderableType]:
    yield Text(f"\n{words.heading_of(example)}", "bold")
    # At the margin, since Python refuses a pasted line that is indented.
    yield Text(printable(example.call), "cyan", no_wrap=True)
    yield ""
    plain_difference = example.reason.startswith("wrong ") and "(" not in example.reason
    if not (example.rows and plain_difference):
        yield indented(prose(example.reason[:1].upper() + example.reason[1:], "red"))
    if example.rows:
        table = grid("", "", "expected", "got", header=True)
        table.columns[0].no_wrap = table.columns[1].no_wrap = True
        for row in example.rows:
            expected, got = (
                Text.assemble(*((printable(piece), style * marked) for piece, marked in pieces))
                for pieces, style in ((row.expected, "bold underline green"), (row.got, "bold underline red"))
            )
            table.add_row(mark(row.right), Text(one_line(row.name)), expected, got)
        yield indented(table)
    for place in example.traceback:
        yield indented(Text.assemble((one_line(str(place)), "dim"), "  ", printable(place.source)))
    if example.printed:
        lines = example.printed.rstrip("\n").split("\n")
        kept = [line if len(line) <= 150 else line[:150] + " [...]" for line in lines[:PRINTED_LINES]]
        cut = [lines[-1] if lines[-1].endswith("cut]") else "[... more lines cut]"] * (len(lines) > PRINTED_LINES)
        yield indented(labelled("Printed", "dim", ["\n".join(kept + cut)]))


def _class(students: list[list[Result]], results: list[Result]) -> Iterator[RenderableType]:
    labelled_students = list(zip(map(one_line, words.labels_of(students)), students))
    yield from _scores(labelled_students)
    if common := [group for group in words.by_behaviour(results) if len(group) > 1][:5]:
        yield Text("\nCommon mistakes", "bold")
        mistakes = grid("", "", "")
        for group in common:
            mistakes.add_row(f"{len(group)} students", Text(one_line(group[0].problem)), prose(group[0].behaviour))
        mistakes.columns[0].no_wrap = mistakes.columns[1].no_wrap = True
        yield mistakes
    stuck = [(label, each) for label, own in labelled_students for each in own if each.status == "not_graded"]
    yield from _section("Not graded", [f"{label} on {each.problem}: {each.message}" for label, each in stuck])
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
    several, wide = len(problems) > 1, len(problems) > 6
    table = grid("student", *([] if wide else problems), *(["total"] if several else []), "", header=True)
    listed = students
    if len(students) > LISTED:
        listed = [(label, own) for label, own in students if any(each.status != "passed" for each in own)][:LISTED]
    for label, own in listed:
        cells = [] if wide else [Text(words.cell_of(result), COLOURS[result.status]) for result in own]
        if several:
            cells.append(Text(points(words.total_of(own)) or "-", "bold"))
        passed = sum(result.status == "passed" for result in own)
        table.add_row(Text(label), *cells, Text(f"{passed} of {len(own)} passed") if wide else mark(passed == len(own)))
    yield table
    if len(students) > LISTED:
        yield Text(f"{len(students) - len(listed):,} more are not listed; --csv and --html have everyone.", "dim")


def _section(heading: str, lines: list[str]) -> Iterator[RenderableType]:
    if lines:
        yield Text(f"\n{heading}", "bold magenta")
        yield from map(prose, lines[:LISTED])
    if len(lines) > LISTED:
        yield Text(f"{len(lines) - LISTED:,} more are not listed; --json has them all.", "dim")


def unassigned_files(paths: list[str]) -> Iterator[RenderableType]:
    yield from _section("Not taken for any student's work", list(map(one_line, paths)))
