"""A program's transcript as lines of fixed width, which every report shows alike."""

from collections.abc import Callable
from typing import Literal

from rich.cells import cell_len

from grader.records.failure import Transcript, TranscriptRow

# `expected` and `got` are the two sides of the marked row. An `aside` is our own word, or a prompt.
Role = Literal["plain", "aside", "typed", "expected", "got"]
Pieces = list[tuple[str, Role]]
# A transcript that is wider than this has one side above the other.
WIDTH = 76
POINTER = ">"
_LABELS = {"typed": "typed", "unread": "not read", "no_input": "asks", "gap": "…"}


def transcript_lines(transcript: Transcript, one_line: Callable[[str], str]) -> list[Pieces]:
    """`one_line` makes a student's text safe to show."""
    rows = transcript.rows
    labels = [[], *map(_label, rows)]
    expected = [[_aside("expected")], *(_expected(row) for row in rows)]
    got = [[_aside("got")], *(_got(row) for row in rows)]
    columns = [[[(one_line(text), role) for text, role in cell] for cell in each] for each in (labels, expected, got)]
    if not any(got[1:]):  # it was stopped, and what it had done is lost
        return _side_by_side(columns[:2])
    lines = _side_by_side(columns)
    if max(map(_width, lines)) <= WIDTH:
        return lines
    return [*_one_side(columns[0], columns[1], rows), [], *_one_side(columns[0], columns[2], rows)]


def _one_side(labels: list[Pieces], cells: list[Pieces], rows: list[TranscriptRow]) -> list[Pieces]:
    """Without the rows that only the other side has."""
    kept = [0, *(index for index, row in enumerate(rows, 1) if cells[index] or row.kind in ("gap", "unread"))]
    return _side_by_side([[column[index] for index in kept] for column in (labels, cells)])


def _aside(text: str) -> tuple[str, Role]:
    return text, "aside"


def _label(row: TranscriptRow) -> Pieces:
    label = _LABELS.get(row.kind) or f"line {row.number}"
    return [(f"{POINTER} {label}", "got")] if row.marked else [_aside(f"  {label}")]


def _expected(row: TranscriptRow) -> Pieces:
    if row.kind == "printed":
        return _printed(row.expected, "expected" if row.marked else "plain", marked=row.marked)
    return [] if row.expected is None else [_typed(row.expected)]


def _got(row: TranscriptRow) -> Pieces:
    if row.kind == "printed":
        return _printed(row.got, "got" if row.marked else "plain", marked=row.marked)
    if row.kind == "no_input":
        return [_aside(row.prompt), _aside("(no line is left to type)")]
    return [] if row.got is None else [_aside(row.prompt), _typed(row.got)]


def _typed(line: str) -> tuple[str, Role]:
    """Spaces at the ends are part of the input, and could not be seen without quotes."""
    if not line:
        return _aside("(an empty line)")
    return line if line == line.strip() else f'"{line}"', "typed"


def _printed(line: str | None, role: Role, *, marked: bool) -> Pieces:
    if line is None and not marked:
        return []
    if line or not marked:
        return [(line or "", role)]
    return [("(no more lines)" if line is None else "(a blank line)", role)]


def _width(pieces: Pieces) -> int:
    return sum(cell_len(text) for text, _ in pieces)


def _side_by_side(columns: list[list[Pieces]]) -> list[Pieces]:
    widths = [max(map(_width, column)) + 3 for column in columns[:-1]]
    lines = []
    for *cells, last in zip(*columns):
        line: Pieces = []
        for cell, width in zip(cells, widths):
            line += [*cell, (" " * (width - _width(cell)), "plain")]
        lines.append([*line, *last])
    return lines
