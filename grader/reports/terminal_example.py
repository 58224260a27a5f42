"""The failing input in a terminal, with what was expected and what came."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from grader.records.failure import Counterexample
from grader.reports import text as words
from grader.reports.screen import grid, indented, labelled, mark, prose, shown_tables
from grader.reports.text import one_line, printable
from grader.reports.transcript import Role, transcript_lines

PRINTED_LINES = 4
_STYLES: dict[Role, str] = {"plain": "", "aside": "dim", "typed": "cyan", "expected": "bold green", "got": "bold red"}


def shown_example(example: Counterexample) -> Iterator[RenderableType]:
    yield Text(f"\n{words.heading_of(example)}", "bold")
    # At the margin, since Python refuses a pasted line that is indented.
    yield Text(printable(example.call), "cyan", no_wrap=True)
    yield ""
    yield from shown_tables([table for table in example.tables if table.role == "input"])
    rows_say_it_all = example.rows and example.failure == "wrong_value" and example.reason == example.summary
    if not rows_say_it_all:
        yield indented(prose(example.reason[:1].upper() + example.reason[1:], "red"))
    if example.rows:
        table = grid("", "", "expected", "got", header=True)
        table.columns[0].no_wrap = table.columns[1].no_wrap = True
        for row in example.rows:
            expected, got = (
                Text.assemble(*((printable(piece), style if marked else "") for piece, marked in pieces))
                for pieces, style in ((row.expected, "bold underline green"), (row.got, "bold underline red"))
            )
            table.add_row(mark(row.right), Text(one_line(row.name)), expected, got)
        yield indented(table)
    if example.transcript:
        yield ""
        for line in transcript_lines(example.transcript, one_line):
            yield Text.assemble("  ", *((text, _STYLES[role]) for text, role in line), no_wrap=True)
        yield from [""] if example.traceback or example.printed else []
    if answers := [table for table in example.tables if table.role != "input"]:
        yield from ["", *shown_tables(answers)][:-1]
    for place in example.traceback:
        yield indented(Text.assemble((one_line(str(place)), "dim"), "  ", printable(place.source)))
    if example.printed:
        lines = example.printed.rstrip("\n").split("\n")
        kept = [line if len(line) <= 150 else line[:150] + " [...]" for line in lines[:PRINTED_LINES]]
        cut = ["[... more lines cut]"] if len(lines) > PRINTED_LINES else []
        yield indented(labelled("Stderr" if example.transcript else "Printed", "dim", ["\n".join(kept + cut)]))
