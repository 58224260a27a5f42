"""A Canvas export or Moodle worksheet, read so that it can be written back as it was."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from grader.errors import GradeError, mend

MAX_BYTES = 50_000_000
PARTICIPANT = re.compile(r"[^\d,;]+?\s?(\d+)")
_BOM = "\ufeff"


class Row(Struct):
    cells: list[str]
    # As it was in the file, which is what is written back unless a cell changes.
    text: str

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


def key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.stat().st_size > MAX_BYTES:
            raise GradeError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a gradebook")
        text = path.read_bytes().decode(errors="surrogateescape")  # bytes that are not UTF-8 pass through
        if "\0" in text:
            raise GradeError(f"{path} is a workbook or UTF-16 text; save it as CSV UTF-8, or download it again")
        self._mark = _BOM * text.startswith(_BOM)
        self._delimiter, self._rows, top = self._table(list(io.StringIO(text.removeprefix(_BOM), newline="")))
        self.titles = [cell.strip() for cell in self._rows[top].cells]
        self.header, self.body = list(map(key, self.titles)), self._rows[top + 1 :]
        self.is_canvas = "section" in self.header

    def _table(self, lines: list[str]) -> tuple[str, list[Row], int]:
        """The delimiter, the rows, and which of them is the header."""
        for delimiter in ",;\t":
            rows = list(self._parsed(lines, delimiter))
            for index, row in enumerate(rows[:20]):
                titles = set(map(key, row.cells))
                if {"id", "section"} <= titles or "identifier" in titles or _is_translated(row, rows[index + 1 :]):
                    return delimiter, rows, index
        raise GradeError(
            f"{self.path} is neither a Canvas export (with the columns ID and Section) "
            "nor a Moodle grading worksheet (with Identifier and Grade)"
        )

    def _parsed(self, lines: list[str], delimiter: str) -> Iterator[Row]:
        reader, start = csv.reader(lines, delimiter=delimiter), 0
        try:
            for cells in reader:
                yield Row(cells, "".join(lines[start : reader.line_num]))
                start = reader.line_num
        except csv.Error as error:
            raise GradeError(f"{self.path}:{reader.line_num}: {error}") from None

    def column(self, name: str) -> int:
        found = [i for i, title in enumerate(self.header) if key(name) in (title, re.sub(r" \(\d+\)$", "", title))]
        if len(found) != 1:
            trouble = "has several columns called" if found else "has no column"
            raise GradeError(f"{self.path} {trouble} `{name}`; {mend(name, self.titles)}; name one with --column")
        return found[0]

    def cell(self, row: Row, title: str) -> str:
        return row[self.header.index(title)] if title in self.header else ""

    def number(self, text: str) -> tuple[float, str]:
        """The value of a column's points, and the decimal separator that the sheet uses."""
        digits = re.sub(r"[\s']", "", key(text)) or "0"
        if re.fullmatch(r"\d+(,\d{3})*(\.\d+)?(e\+?\d\d?)?", digits):
            return float(digits.replace(",", "")), "."
        if re.fullmatch(r"\d+(\.\d{3})*,\d+", digits):
            return float(digits.replace(".", "").replace(",", ".")), ","
        raise GradeError(f"{self.path} gives the column's points as `{text}`, which is not a number")

    def put(self, row: Row, column: int, value: str) -> None:
        row.cells += [""] * (column + 1 - len(row.cells))
        row.cells[column] = value
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=self._delimiter).writerow(row.cells)
        row.text = buffer.getvalue().removesuffix("\r\n") + row.text[len(row.text.rstrip("\r\n")) :]

    def __bytes__(self) -> bytes:
        return (self._mark + "".join(row.text for row in self._rows)).encode(errors="surrogateescape")


def _is_translated(header: Row, below: list[Row]) -> bool:
    """A worksheet in another language is known by its first column, of "Teilnehmer/in7731" and the like."""
    firsts = [row[0] for row in below if any(row.cells)]
    is_ours = header[0] == "student"  # whose names may end in digits too
    return (
        not is_ours
        and len(header.cells) > 4
        and all(header.cells)
        and bool(firsts)
        and all(map(PARTICIPANT.fullmatch, firsts))
    )
