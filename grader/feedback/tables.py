"""The tables of a failing input, and the right table beside the student's with the differing cells marked."""

from collections.abc import Container, Iterator
from typing import Any

from grader.feedback.wording import part_name
from grader.judging.mismatch import only_fault
from grader.records.failure import ShownTable
from grader.records.suite import Suite, Test
from grader.values import Table, compare, unpack
from grader.values.compare import Place, at
from grader.values.data import TableArgument, TextForm
from grader.values.literals import literal
from grader.values.matching import matches
from grader.values.tables import flags_as_numbers, tables_in

MOST_ROWS, MOST_COLUMNS, MOST_ANSWERS, MOST_CHARACTERS = 10, 8, 3, 40
# The row and column of each marked cell. The heading is row -1, and the labels are the first columns.
Marks = set[tuple[int, int]]


def input_tables(arguments: dict[str, Any]) -> list[ShownTable]:
    found = []
    for name, value in arguments.items():
        if isinstance(value, TableArgument) and len(set(map(len, value.contents.values()))) == 1:
            rows = [list(row) for row in zip(value.labels or range(len(value)), *value.contents.values())]
            found.append(_shown(name, "input", Table(list(value.contents), [None], rows), set(), None))
    return found


def wrong_tables(test: Test, got: Any) -> Iterator[tuple[Place, Table]]:
    """Each place at which the right answer has a table and the student has another, with theirs."""
    low, high = unpack(test.band)
    mine = dict(tables_in(got))
    for place, table in tables_in(low):
        if place in mine and not compare.accepts(mine[place], table, at(high, place)):
            yield place, mine[place]


def answer_tables(suite: Suite, test: Test, got: Any) -> list[ShownTable]:
    expected, (low, high), found = unpack(test.expected), unpack(test.band), []
    for place, mine in list(wrong_tables(test, got))[:MOST_ANSWERS]:
        right_marks, my_marks = _marks(mine, at(low, place), at(high, place))
        name = part_name(suite, place)
        found.append(_shown(name, "expected", at(expected, place), right_marks, suite.decimals))
        # A wrong number is shown in full, since it may be wrong only beyond the last decimal.
        in_full = set() if only_fault(suite, test, got) else my_marks
        found.append(_shown(name, "got", mine, my_marks, suite.decimals, in_full))
    return found


def _marks(got: Table, low: Table, high: Table) -> tuple[Marks, Marks]:
    """For the right table, and for the student's."""
    if got.heading != low.heading:
        return _heading_marks(low, got), _heading_marks(got, low)
    if len(got.rows) == len(low.rows):
        cells = {(each.place[0], each.place[1]) for each in compare.differences(got, low, high)}
        return cells, cells
    paired = matches(*(flags_as_numbers(table.rows) for table in (got, low, high)))
    return _other_rows(low, set(paired)), _other_rows(got, set(paired.values()))


def _heading_marks(table: Table, other: Table) -> Marks:
    names = enumerate(table.columns or [], len(table.levels))
    return {(-1, column) for column, name in names if name not in (other.columns or [])}


def _other_rows(table: Table, paired: set[int]) -> Marks:
    return {(row, column) for row in set(range(len(table.rows))) - paired for column in range(table.width)}


def _picked(count: int, marked: set[int], most: int) -> list[int]:
    """The marked ones first, if there is not room for all."""
    return sorted(sorted(range(count), key=lambda place: place not in marked)[:most])


def _picked_rows(count: int, marked: set[int]) -> list[int]:
    """The first marked rows and the matching rows nearest to them, with room kept for one of those."""
    matching = [row for row in range(count) if row not in marked]
    rows = sorted(marked)[: MOST_ROWS - 1 if matching else MOST_ROWS]
    matching.sort(key=lambda row: min((abs(row - each) for each in rows), default=0))
    return sorted([*rows, *matching][:MOST_ROWS])


def _gaps(rows: list[int], count: int) -> list[int]:
    return [place for place, (before, row) in enumerate(zip([-1, *rows], [*rows, count])) if row > before + 1]


def _shown(
    name: str, role: Any, table: Table, marks: Marks, decimals: int | None, in_full: Container[tuple[int, int]] = ()
) -> ShownTable:
    rows = _picked_rows(len(table.rows), {row for row, _ in marks if row >= 0})
    columns = _picked(table.width, {0, *(column for _, column in marks)}, MOST_COLUMNS)
    names = [level or "" for level in table.levels] + [_name(each) for each in table.columns or [""]]
    heading = [(names[column][:MOST_CHARACTERS], (-1, column) in marks) for column in columns]
    cells = [
        [
            (_cell(table[row][each], None if (row, each) in in_full else decimals), (row, each) in marks)
            for each in columns
        ]
        for row in rows
    ]
    if not table.levels:
        heading, cells = [("", False), *heading], [[(str(row), False), *own] for row, own in zip(rows, cells)]
    more_rows, more_columns = len(table.rows) - len(rows), table.width - len(columns)
    return ShownTable(name, role, heading, cells, more_rows, more_columns, _gaps(rows, len(table.rows)))


def _name(column: Any) -> str:
    return column if isinstance(column, str) else _cell(column, None)


def _cell(value: Any, decimals: int | None) -> str:
    """Text is in quotes, so that '3' is not taken for 3."""
    if isinstance(value, TextForm):
        return value.text[:MOST_CHARACTERS]
    return "NaN" if value is None else literal(value, decimals=decimals, most=MOST_CHARACTERS // 8)
