"""The marks spreadsheet as rows of text. Rows are only ever added to it."""

import csv
import io
import re
from pathlib import Path

from msgspec import Struct

from grader.errors import GradeError, LocatedError
from grader.reports.gradebooks.sheet import Row, Sheet, readings
from grader.reports.text import as_cell, folded
from grader.system.files import write_whole

COLUMNS = ("student", "problem", "score", "comment")
# What is left of bytes that are not UTF-8.
_UNDECODED = re.compile("[\udc80-\udcff]")


class MarkRow(Struct, frozen=True):
    place: str
    student: str
    problem: str
    score: str
    comment: str
    # From a column of the marker's own, if there is one.
    student_id: str

    def error(self, message: str) -> GradeError:
        return LocatedError(self.place, message)


class MarksFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        is_new = not path.exists() or (path.is_file() and not path.stat().st_size)
        if is_new and path.suffix.lower() not in (".csv", ".tsv", ".txt"):
            raise GradeError(f"there is no {path}; to have --marks write a new file, end its name with .csv")
        self._sheet = None if is_new else _sheet_at(path)
        self.rows = [self._read(self._sheet, row) for row in _body(self._sheet)] if self._sheet else []

    def _read(self, sheet: Sheet, row: Row) -> MarkRow:
        # A spreadsheet numbers its rows, and an editor its lines; a comment of several lines sets the two apart.
        place = f"{self.path}, row {row.number}" + ("" if row.number == row.line else f" (line {row.line})")
        student, problem, score, comment = (row[found[0]] if (found := sheet.find(name)) else "" for name in COLUMNS)
        if row.text.count('"') % 2 and "\n" in "".join(row.cells):
            raise LocatedError(place, "a quotation mark is never closed, so the rows after it are taken for one cell")
        if extra := "".join(row.cells[len(sheet.titles) :]).strip():
            if sheet.header[-1] != "comment":
                raise LocatedError(place, f"`{extra[:60]}` is in no column; put quotes around a cell that has a comma")
            comment = sheet.delimiter.join(row.cells[len(sheet.titles) - 1 :]).strip().rstrip(sheet.delimiter)
        if (
            sheet.delimiter == ","
            and re.search(rf"(^|,){re.escape(score)},\d\d?(,|\s*$)", row.text)
            and score.isdigit()
        ):
            after = row[sheet.find("score")[0] + 1]
            if after.isdigit() and (extra or after == comment):
                raise LocatedError(
                    place, f"is the score {score},{after}? Write {score}.{after}, or else a comment in words"
                )
        if _UNDECODED.search(student + problem + score + comment):
            raise LocatedError(place, "this row is not UTF-8; save the file as CSV UTF-8")
        student_id = "".join(row[column] for column in sheet.find("id")[:1])
        return MarkRow(
            place, _unguarded(student), _unguarded(problem), score, comment.replace("\r\n", "\n"), student_id
        )

    def add(self, rows: list[tuple[str, str]]) -> None:
        """Each is a student and a problem. They go after whatever the file holds now, which a marker may have saved."""
        sheet = _sheet_at(self.path) if self.path.exists() and self.path.stat().st_size else None
        before = bytes(sheet) if sheet else ("\ufeff" + ",".join(COLUMNS) + "\r\n").encode()
        ending, buffer = "\r\n" if b"\r\n" in before else "\n", io.StringIO()
        buffer.write("" if before.endswith((b"\n", b"\r")) else ending)
        writer = csv.writer(buffer, delimiter=sheet.delimiter if sheet else ",", lineterminator=ending)
        for student, problem in rows:
            cells = {"student": as_cell(student), "problem": as_cell(problem)}
            writer.writerow([cells.get(title, "") for title in (sheet.header if sheet else COLUMNS)])
        write_whole(self.path, before + buffer.getvalue().encode())


def _sheet_at(path: Path) -> Sheet:
    for sheet in readings(path):
        if all(map(sheet.find, COLUMNS[:3])):
            for name in COLUMNS:
                if len(sheet.find(name)) > 1:
                    raise GradeError(f"{path} has two columns called `{name}`; keep one")
            if near := [title for title in sheet.header if title.startswith("comm") and not sheet.find("comment")]:
                raise GradeError(f"{path} has a column `{near[0]}`; for students to see it, call it `comment`")
            return sheet
    raise GradeError(f"{path} needs a header with the columns {', '.join(COLUMNS)}")


def _body(sheet: Sheet) -> list[Row]:
    """Two markers' files, put end to end, repeat the header."""
    return [row for row in sheet.body if [folded(cell.strip('\ufeff"')) for cell in row.cells] != sheet.header]


def _unguarded(cell: str) -> str:
    """Less the apostrophe that keeps a spreadsheet from reading a formula or a number."""
    return cell.removeprefix("'")
