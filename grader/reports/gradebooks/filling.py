"""Puts scores in a gradebook's cells. A doubt about a row or a column is reported, never settled."""

import re
from pathlib import Path

from grader.errors import GradeError, suggestion
from grader.records.result import Result, rounded_down
from grader.reports.gradebooks import recognise
from grader.reports.gradebooks.base import Obstacle, bare_number, decimal
from grader.reports.gradebooks.comments import Comments
from grader.reports.gradebooks.sheet import Row, Sheet, unnumbered
from grader.reports.text import by_student, folded, is_missing_despite_files, labels_of, one_line, points, total_of


class Filler:
    """Reads the gradebook, then is told the problems with `choose_columns`, and then the results with `filled`."""

    def __init__(self, path: Path, choices: list[str], *, overwrite: bool) -> None:
        kind, self.sheet = recognise(path)
        self.sheet.refuse_long_rows()
        self.overwrite = overwrite
        self._choices = list(dict.fromkeys(map(self._parsed, choices)))
        self.book = kind(self.sheet, [column for _, column in self._choices])
        # The ids of the problems whose sum each column takes.
        self._columns: dict[int, list[str]] = {}
        self._remarks = list(self.book.remarks)
        self._filled = self._replaced = 0
        self._comments = Comments(self.sheet, overwrite=overwrite)

    def _parsed(self, choice: str) -> tuple[str, int]:
        """The problem and the column of a --column. No problem stands for the total."""
        problem, equals, name = choice.partition("=")
        if not equals or folded(choice) in (*self.sheet.header, *map(unnumbered, self.sheet.header)):
            return "", self.sheet.column(choice)
        return problem.strip(), self.sheet.column(name)

    def choose_columns(self, titles: dict[str, str]) -> None:
        """Settles which problems go in which column, from their titles by id."""
        for problem, column in self._choices:
            if problem and problem not in titles:
                raise GradeError(f"--column names the problem `{problem}`; {suggestion(problem, titles)}")
            if problem and ("", column) in self._choices:
                raise GradeError(f"--column puts both the total and problem {problem} in {self.sheet.titles[column]}")
            self._columns.setdefault(column, []).extend([problem] if problem else titles)
        self._columns = self._columns or self.book.default_columns(titles)
        for column, problems in self._columns.items():
            text = self.book.maximum(column)
            if text and ((most := self.book.number(text)) is None or most < 0):
                raise GradeError(
                    f"{self.sheet.path} gives the points of {self.sheet.titles[column]} as `{text}`, which is not "
                    "plainly a number; write it as 10 or 1000, or download the file again"
                )
            if len(problems) > 1:
                self._remarks.append(f"{self.sheet.titles[column]} takes the sum of problems {', '.join(problems)}.")
        if left := [each for each in titles if not any(each in problems for problems in self._columns.values())]:
            self._remarks.append(f"No column was named for problem {', '.join(left)}.")

    def is_filled_copy(self, path: Path) -> bool:
        """Whether a gradebook differs from this one only in the columns that are to be filled."""

        copy, filled = recognise(path)[1], {*self._columns, self._comments.column}

        def other_cells(sheet: Sheet) -> list[list[str]]:
            columns = [column for column in range(len(sheet.titles)) if column not in filled]
            return [sheet.titles, *([row[column] for column in columns] for row in sheet.body)]

        return other_cells(copy) == other_cells(self.sheet) and self._comments.would_lose_none(copy)

    def filled(self, results: list[Result]) -> tuple[bytes, list[str]]:
        """The file, and what the teacher should know about it."""
        students = by_student(results)
        left: dict[Obstacle, list[str]] = {}
        matches = self.book.sole_matches([own[0] for own in students])
        for own, label, match in zip(students, labels_of(students), matches):
            if isinstance(match, Obstacle):
                left.setdefault(match, []).append(label)
                continue
            for row in match:
                for column, problems in self._columns.items():
                    held, parts = row[column], [each for each in own if each.problem in problems]
                    member = " ".join(row.cells[:2]) if len(match) > 1 else ""  # of a team
                    if obstacle := self._fill(row, column, parts):
                        details = [member, self.sheet.titles[column] if len(self._columns) > 1 else ""]
                        details.append(f"has {held}" if obstacle is Obstacle.HOLDS_GRADE else "")
                        left.setdefault(obstacle, []).append(_with_details(label, details))
                    elif self.book.takes_comments:
                        self._comments.fill(row, parts, _with_details(label, [member]))
        titles = ", ".join(self.sheet.titles[column] for column in self._columns)
        summary = f"Filled {self._filled} {'cell' if self._filled == 1 else 'cells'} of {titles}"
        summary += f"; {self._replaced} held a different grade before." if self._replaced else "."
        unfilled = [f"Not filled, since {why.value}: {', '.join(names)}" for why, names in left.items()]
        zeros = [name for name, own in zip(labels_of(students), students) if any(map(is_missing_despite_files, own))]
        if zeros:
            unfilled.append(f"Scored 0 as missing, although something was handed in: {', '.join(zeros)}")
        remarks = [summary, *dict.fromkeys(self._remarks), *unfilled, *self._comments.remarks()]
        return bytes(self.sheet), list(map(one_line, remarks))

    def _fill(self, row: Row, column: int, results: list[Result]) -> Obstacle | None:
        score = total_of(results)
        if obstacle := self.book.closed(row, column):
            return obstacle
        if score is None:
            is_graded = all(each.status != "not_graded" for each in results)
            return Obstacle.UNMARKED if is_graded else Obstacle.NOT_GRADED
        maximum, held = self.book.maximum(column), row[column]
        text = points(self._scaled(score, sum(result.max_score for result in results), maximum))
        if self.book.number(held) != float(text):
            if held and not self.overwrite:
                return Obstacle.HOLDS_GRADE
            self._replaced += bool(held)
            self.sheet.put(row, column, text.replace(".", self._separator(maximum)))
        self._filled += 1
        return None

    def _scaled(self, score: float, out_of: float, maximum: str) -> float:
        most = self.book.number(maximum)
        if not most:
            self._remarks.append(f"The gradebook gives no points to scale to, so scores are out of {points(out_of)}.")
        elif out_of and abs(most - out_of) > 1e-9:
            self._remarks.append(f"Scores out of {points(out_of)} were scaled to the column's {points(most)}.")
            return rounded_down(score * most / out_of)
        return score

    def _separator(self, maximum: str) -> str:
        """The decimal separator of the column's points. If they show none, it is a point."""
        digits = bare_number(maximum)
        is_comma = re.search(r",\d+$", digits) and self.book.number(maximum) == decimal(maximum)
        return "," if is_comma else "."


def _with_details(label: str, details: list[str]) -> str:
    return f"{label} ({'; '.join(filter(None, details))})" if any(details) else label
