"""Puts markers' comments and the late penalty in Moodle's "Feedback comments", which it shows as HTML."""

import html
import re

from grader.records.result import Result
from grader.reports.gradebooks.sheet import Row, Sheet
from grader.reports.text import lateness, printable

_TITLE = "Feedback comments"
# By this a later run knows its own comment from a person's. It also keeps a formula from starting the cell.
_HEADING = "Notes on this grade:"


class Comments:
    def __init__(self, sheet: Sheet, *, overwrite: bool) -> None:
        self._sheet, self._overwrite = sheet, overwrite
        self.column = next(iter(sheet.find(_TITLE.lower())), None)
        self._written = self._without_column = 0
        self._kept: list[str] = []
        self._replaced: list[str] = []

    def fill(self, row: Row, results: list[Result], label: str) -> None:
        """For a row whose grade is the sum of these results."""
        lines = _lines(results)
        if self.column is None:
            self._without_column += bool(lines)
            return
        held = row[self.column]
        if not lines and not _is_ours(held):
            return
        if held and _letters("".join(lines)) not in _readings(held):
            if not self._overwrite:
                self._kept.append(label)
                return
            self._replaced.append(label)
        self._sheet.put(row, self.column, _as_html(lines))
        self._written += bool(lines)

    def would_lose_none(self, copy: Sheet) -> bool:
        """Whether a filled copy of the sheet has no comment that a person has added to it."""
        if (column := self.column) is None:
            return True
        pairs = zip(copy.body, self._sheet.body)
        return all(row[column] in ("", original[column]) or _is_ours(row[column]) for row, original in pairs)

    def remarks(self) -> list[str]:
        remarks = []
        if self._written:
            remarks.append(f"Filled {self._written} {'cell' if self._written == 1 else 'cells'} of {_TITLE}.")
        if self._replaced:
            remarks.append(f"--overwrite replaced a different comment: {', '.join(self._replaced)}")
        if self._kept:
            names = ", ".join(self._kept)
            remarks.append(
                f"Comment not filled, since the cell holds another, which --overwrite would replace: {names}"
            )
        if self._without_column:
            remarks.append(
                f"Comments and late penalties were not noted in {self._without_column} of the rows, since there is no "
                f"column `{_TITLE}`. Turn that feedback type on, and download the worksheet with Moodle set to English."
            )
        return remarks


def _lines(results: list[Result]) -> list[str]:
    lines = [f"{each.title}: {each.comment}" if len(results) > 1 else each.comment for each in results if each.comment]
    if any(each.late_penalty for each in results):
        lines.append(lateness(results))
    return [_HEADING, *printable("\n".join(lines)).split("\n")] if lines else []


def _as_html(lines: list[str]) -> str:
    text = "<br> ".join(html.escape(line).replace("  ", "&nbsp; ") for line in lines)
    # A spreadsheet that splits at semicolons would find a formula in &lt;=1.
    text = re.sub(r"(?<=;)[\s=+@-]+", lambda run: re.sub(r"\S", lambda sign: f"&#{ord(sign[0])};", run[0]), text)
    return f"<p>{text}</p>" if lines else ""


def _readings(cell: str) -> tuple[str, str]:
    """Its letters as plain text and as HTML, since a download may have either."""
    return _letters(cell), _letters(html.unescape(re.sub(r"<[^<>]*>", "", cell)))


def _letters(text: str) -> str:
    return "".join(text.split())


def _is_ours(cell: str) -> bool:
    return any(reading.startswith(_letters(_HEADING)) for reading in _readings(cell))
