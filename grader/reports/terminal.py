"""The report in a terminal."""

from collections.abc import Iterator
from textwrap import shorten

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from grader.records.result import Result
from grader.reports import text as words
from grader.reports.change import change_sentence, changed_sources
from grader.reports.class_table import class_summary, unassigned_files
from grader.reports.screen import COLOURS, display, grid, indented, labelled, mark, prose
from grader.reports.terminal_example import shown_example
from grader.reports.text import one_line, points, printable


def show(results: list[Result], unassigned: list[str]) -> None:
    display([*report(results), *unassigned_files(unassigned)])


def report(results: list[Result]) -> Iterator[RenderableType]:
    students = words.by_student(results)
    if len(students) > 1:
        yield from class_summary(students, results)
    else:
        for index, result in enumerate(results):
            if index:
                yield ""
            yield from _one(result, brief=len(results) > 1)
        if len(results) > 1:
            total = f"{points(words.total_of(results)) or '-'}/{points(sum(each.max_score for each in results))}"
            yield Text(f"\nTotal: {so_far}" if (so_far := words.so_far(results)) else f"\nTotal {total}", "bold")
            if failed := [one_line(each.problem) for each in results if each.status == "failed" and not each.question]:
                yield Text(f"To mend, in this order: {', '.join(failed)}", "bold yellow")
    caveats = [words.PUBLIC_ONLY] if results[0].public_only else []
    if not results[0].confined:
        caveats.append(words.UNCONFINED)
    if caveats:
        yield Text("\n" + " ".join(caveats), "dim")


def _one(result: Result, *, brief: bool) -> Iterator[RenderableType]:
    colour = COLOURS[result.status]
    yield Text.assemble(
        (f" {words.verdict_of(result)} ", f"bold reverse {colour}"),
        (f" {words.score_of(result)} ", f"bold {colour}"),
        (f" {one_line(result.problem)}: {one_line(result.title)} ", "bold"),
        (f" {one_line(result.submission)}", "dim"),
    )
    if adjustments := words.adjustments(result):
        yield from ("", indented(prose("\n".join(adjustments), "bold blue")))
    if change := change_sentence(result):
        yield from ("", indented(Text(f"{one_line(change)}:", "bold yellow")))
        yield from (Text(f"    {one_line(line)}", "cyan") for line in changed_sources(result))
    if result.cases and not (brief and result.status == "passed"):
        yield from ("", indented(_cases(result)))
    if result.message:
        yield from ("", indented(prose(words.located(result))))
        if result.location and not result.cases:
            yield Text(f"    {printable(result.location.source)}", "dim")
    if result.answer:
        yield from ("", indented(Text(printable(shorten(result.answer, 300, placeholder=" …")), "dim")))
    if result.counterexample:
        yield from shown_example(result.counterexample)
    elif {case.kind for case in result.cases if not case.ok} == {"hidden"} and not result.message:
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
        is_shown_below = result.counterexample is not None and case.failure in ("wrong_value", "wrong_shape")
        reason = case.summary if is_shown_below or case.reason in shown or len(case.reason) > 120 else case.reason
        shown.add(case.reason)
        table.add_row(
            mark(case.ok),
            Text(one_line(words.name_of(case))),
            f"{points(case.score)}/{points(case.max_score)}",
            prose(reason, "dim"),
        )
    return table
