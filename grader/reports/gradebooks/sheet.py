"""A CSV file, read so that it can be written back as it was."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from grader.errors import GradeError, suggestion
from grader.reports.text import folded

MAX_BYTES = 50_000_000
_ROWS_ABOVE_HEADER = 20
_BOM = "\ufeff"


class Row(Struct, eq=False):
    cells: list[str]
    # As it was in the file, which is what is written back unless a cell changes.
    text: str
    line: int
    # As a spreadsheet counts.
    number: int = 0

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


class Sheet:
    def __init__(self, path: Path, start: str, delimiter: str, rows: list[Row], header: int) -> None:
        self.path, self.delimiter, self._start, self._rows = path, delimiter, start, rows
        self.titles = [cell.strip() for cell in rows[header].cells]
        self.header = list(map(folded, self.titles))
        self.body = [row for row in rows[header + 1 :] if "".join(row.cells).strip()]

    def column(self, name: str) -> int:
        """The column with this whole title, or with this title before a number in brackets."""
        found = [index for index, title in enumerate(self.header) if title == folded(name)]
        found = found or [index for index, title in enumerate(self.header) if unnumbered(title) == folded(name)]
        if len(found) > 1:
            titles = ", ".join(self.titles[index] for index in found)
            raise GradeError(f"{self.path} has several columns called `{name}`: {titles}; name one with --column")
        if not found:
            raise GradeError(
                f"{self.path} has no column `{name}`; {suggestion(name, self.titles)}; name one with --column"
            )
        return found[0]

    def find(self, *titles: str) -> list[int]:
        """The columns that have any of these titles, which are in lower case."""
        return [index for index, title in enumerate(self.header) if title in titles]

    def refuse_long_rows(self) -> None:
        """In a row with more cells than the header, the grade's cell is not known."""
        for row in self.body:
            if "".join(row.cells[len(self.titles) :]).strip():
                raise GradeError(f"{self.path}:{row.line} has more cells than the header; download the file again")

    def put(self, row: Row, column: int, value: str) -> None:
        row.cells += [""] * (column + 1 - len(row.cells))
        row.cells[column] = value
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=self.delimiter).writerow(row.cells)
        row.text = buffer.getvalue().removesuffix("\r\n") + row.text[len(row.text.rstrip("\r\n")) :]

    def __bytes__(self) -> bytes:
        return (self._start + "".join(row.text for row in self._rows)).encode(errors="surrogateescape")


def unnumbered(title: str) -> str:
    return re.sub(r" \(\d+\)$", "", title)


def readings(path: Path) -> Iterator[Sheet]:
    """The file as a table, with each likely delimiter and each likely row as the header."""
    if path.stat().st_size > MAX_BYTES:
        raise GradeError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a gradebook")
    text = path.read_bytes().decode(errors="surrogateescape")  # bytes that are not UTF-8 pass through
    if "\0" in text:
        raise GradeError(f"{path} is a workbook or UTF-16 text; save it as CSV UTF-8, or download it again")
    start = _BOM if text.startswith(_BOM) else ""
    lines = list(io.StringIO(text.removeprefix(_BOM), newline=""))
    csv.field_size_limit(MAX_BYTES)  # Moodle puts a student's whole online text in one cell
    for delimiter in ",;\t":
        rows = list(_parsed(path, lines, delimiter))
        for index, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
            if len(row.cells) > 1:
                yield Sheet(path, start, delimiter, rows, index)


def _parsed(path: Path, lines: list[str], delimiter: str) -> Iterator[Row]:
    reader, start = csv.reader(lines, delimiter=delimiter), 0
    try:
        for number, cells in enumerate(reader, 1):
            yield Row(cells, "".join(lines[start : reader.line_num]), start + 1, number)
            start = reader.line_num
    except csv.Error as error:
        raise GradeError(f"{path}:{reader.line_num}: {error}") from None
