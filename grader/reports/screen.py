"""Building blocks for the terminal. Students' text is only ever wrapped in Text, which reads no markup."""

import sys
from collections.abc import Iterable, Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader.records.failure import ShownTable
from grader.reports.text import caption_of, emit, one_line, printable, table_lines

MAX_LAID_OUT = 20
COLOURS = {"passed": "green", "failed": "red", "missing": "yellow", "not_graded": "magenta", "unmarked": "blue"}


def console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def display(parts: Iterable[RenderableType], screen: Console | None = None) -> None:
    screen = screen or console()
    with screen.capture() as captured:
        for part in parts:
            # A line of code is left for the terminal to wrap, so that it can be pasted.
            screen.print(part, soft_wrap=isinstance(part, Text) and bool(part.no_wrap))
    emit("".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines()), sys.stdout)


def mark(right: bool) -> Text:
    """A tick or a cross."""
    fancy = (sys.stdout.encoding or "").lower().startswith("utf")
    return Text("✓" if fancy else "+", "green") if right else Text("✗" if fancy else "x", "bold red")


def prose(text: str, style: str = "") -> Text:
    """What is in backticks is shown as code."""
    styled = Text(printable(text), style)
    styled.highlight_regex(r"`[^`\n]+`", "cyan")
    return styled


def grid(*columns: str, header: bool = False) -> Table:
    """A table with no lines."""
    table = Table(box=None, show_header=header, header_style="dim", pad_edge=False, padding=(0, 1))
    for name in columns:
        table.add_column(name, overflow="fold")
    return table


def indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)


def labelled(label: str, style: str, texts: list[str]) -> Table:
    """Each text beside the label."""
    table = grid("", "")
    table.columns[0].no_wrap = True
    for text in texts:
        table.add_row(Text(label, style), prose(text))
    return table


def remark(label: str, texts: list[str]) -> None:
    """Shows them for the instructor. A long list is not laid out as a table, which would take seconds."""
    if len(texts) > MAX_LAID_OUT:
        display(["", Text(label, "bold blue"), Text(printable("\n".join(texts)), no_wrap=True)])
    elif texts:
        display(["", labelled(label, "bold blue", texts)])


def shown_tables(tables: list[ShownTable]) -> Iterator[RenderableType]:
    """Each with its caption, and a blank line after it."""
    for table in tables:
        style = "bold green" if table.role == "expected" else "bold red"
        yield Text(f"  {one_line(caption_of(table))}", "dim")
        for row in table_lines(table):
            yield Text.assemble("   ", *((text, style if marked else "") for text, marked in row), no_wrap=True)
        yield ""
