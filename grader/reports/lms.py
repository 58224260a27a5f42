"""Fills in the grades of a teacher's own Canvas export or Moodle worksheet, and leaves the rest as it was."""

import csv
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path

from msgspec import Struct

from grader.errors import GradeError, mend
from grader.reports.text import by_student, points, total_of
from grader.result import Result
from grader.score import floor

MAX_BYTES = 50_000_000
_BOM = "\ufeff"
_IDS = ("id", "identifier", "sis user id", "id number")
_LOGINS = ("sis login id", "email address", "username")
_NAMES = ("student", "lastname", "firstname", "full name")
_PARTICIPANT = re.compile(r"[^\d,;]+?\s?(\d+)")


class Row(Struct):
    cells: list[str]
    # As it was in the file, which is what is written back unless a cell changes.
    text: str
    changed: bool = False

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _name_key(name: str) -> str:
    """The same for "Ng, Alice", "Alice Ng" and alice_ng."""
    return " ".join(sorted(re.findall(r"[^\W_]+", _key(name))))


class Gradebook:
    def __init__(self, path: Path, columns: list[str]) -> None:
        self.path = path
        if path.stat().st_size > MAX_BYTES:
            raise GradeError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a gradebook")
        # Bytes that are not UTF-8 pass through unchanged.
        text = path.read_bytes().decode(errors="surrogateescape")
        if "\0" in text:
            raise GradeError(f"{path} is a workbook or UTF-16 text; save it as CSV UTF-8, or download it again")
        self.mark = _BOM * text.startswith(_BOM)
        self._find_header(list(io.StringIO(text.removeprefix(_BOM), newline="")))
        # Which column takes which problem's score; "" stands for the total.
        self.chosen: dict[str, int] = {}
        for choice in columns:
            problem, equals, name = choice.partition("=")
            problem, name = (problem, name) if equals and _key(choice) not in self.header else ("", choice)
            self.chosen[problem] = self._column(name)

    def _find_header(self, lines: list[str]) -> None:
        for self.delimiter in ",;\t":
            reader, self.rows, start = csv.reader(lines, delimiter=self.delimiter), list[Row](), 0
            try:
                for cells in reader:
                    self.rows.append(Row(cells, "".join(lines[start : reader.line_num])))
                    start = reader.line_num
            except csv.Error as error:
                raise GradeError(f"{self.path}:{reader.line_num}: {error}") from None
            for index, row in enumerate(self.rows[:20]):
                self.header, self.body = list(map(_key, row.cells)), self.rows[index + 1 :]
                self.titles = [cell.strip() for cell in row.cells]
                self.canvas = {"id", "section"} <= set(self.header)
                # A worksheet in another language is known by its first column, of "Participant 7731".
                filled = [each for each in self.body if any(each.cells)]
                foreign = (
                    all(self.header[:5])
                    and len(row.cells) > 4
                    and filled
                    and all(_PARTICIPANT.fullmatch(each[0]) for each in filled)
                )
                if self.canvas or "identifier" in self.header or foreign:
                    return
        raise GradeError(
            f"{self.path} is neither a Canvas export (with the columns ID and Section) "
            "nor a Moodle grading worksheet (with Identifier and Grade)"
        )

    def _column(self, name: str) -> int:
        found = [i for i, title in enumerate(self.header) if _key(name) in (title, re.sub(r" \(\d+\)$", "", title))]
        if len(found) != 1:
            trouble = "has several columns called" if found else "has no column"
            raise GradeError(f"{self.path} {trouble} `{name}`; {mend(name, self.titles)}; name one with --column")
        return found[0]

    def _targets(self, problems: list[Result]) -> dict[str, int]:
        ids = [result.problem for result in problems]
        for problem in self.chosen.keys() - {"", *ids}:
            raise GradeError(f"--column names the problem `{problem}`; {mend(problem, ids)}")
        if self.chosen or not self.canvas:
            return self.chosen or {"": self._column("Grade")}
        assignments = {
            i: match[1] for i, title in enumerate(self.header) if (match := re.fullmatch(r"(.*) \(\d+\)", title))
        }
        if len(assignments) == 1:
            return {"": next(iter(assignments))}
        named = {
            result.problem: [
                column
                for column, title in assignments.items()
                if _key(result.title) in title
                or re.fullmatch(rf"(problem|exercise|p)?\W*{re.escape(_key(result.problem))}(\W.*)?", title)
            ]
            for result in problems
        }
        if all(len(columns) == 1 for columns in named.values()) and len({c[0] for c in named.values()}) == len(named):
            return {problem: columns[0] for problem, columns in named.items()}
        choices = ", ".join(self.titles[column] for column in assignments) or "it has no assignments"
        raise GradeError(f"say which column of {self.path} to fill, with --column NAME or --column ID=NAME: {choices}")

    def _index(self) -> dict[tuple[str, str], list[Row]]:
        index: dict[tuple[str, str], list[Row]] = {}
        for row in self.body:
            cells = {title: row[column] for column, title in enumerate(self.header)}
            if not self.canvas and (participant := _PARTICIPANT.fullmatch(cells.get("identifier", row[0]))):
                cells["identifier"] = participant[1]
            keys = {("id", _key(cells.get(title, ""))) for title in _IDS + _LOGINS}
            keys |= {("name", _name_key(cells.get(title, "").partition("@")[0])) for title in _LOGINS}
            name = " ".join(cells.get(title, "") for title in _NAMES)
            keys |= {("name", _name_key(name)), ("name", re.sub(r"\W", "", _key(name)))}
            for key in keys:
                index.setdefault(key, []).append(row)
        return {key: rows for key, rows in index.items() if key[1]}

    def _most(self, row: Row, column: int) -> str:
        if self.canvas:
            return next((each[column] for each in self.body[:5] if "points possible" in map(_key, each.cells)), "")
        return row[self.header.index("maximum grade") if "maximum grade" in self.header else column + 1]

    def filled(self, results: list[Result]) -> tuple[bytes, list[str]]:
        """The file, and what the teacher should know about it."""
        students, index = by_student(results), self._index()
        targets = self._targets(students[0])
        matches = [_rows_of(own[0], index) for own in students]
        claims = Counter(id(rows[0]) for rows in matches if len(rows) == 1)
        left: dict[str, list[str]] = {}
        scaled, count = set(), 0
        for own, rows in zip(students, matches):
            for problem, column in targets.items():
                counted = [result for result in own if problem in ("", result.problem)]
                score, out_of = total_of(counted), sum(result.max_score for result in counted)
                if why := self._obstacle(rows, column, claims, score):
                    left.setdefault(why, []).append(own[0].student)
                    continue
                assert score is not None
                most = self._most(rows[0], column)
                if (limit := self._number(most)) and out_of and limit != out_of:
                    score = floor(score * limit / out_of)
                    scaled.add(f"Scores out of {points(out_of)} were scaled to the column's {points(limit)}.")
                row = rows[0]
                row.cells += [""] * (column + 1 - len(row.cells))
                row.cells[column] = points(score).replace(".", "," if re.search(r",\d\d?$", most) else ".")
                row.changed, count = True, count + 1
        remarks = [f"Filled {count} cells of {', '.join(self.titles[column] for column in targets.values())}.", *scaled]
        remarks += [f"Not filled, {why}: {', '.join(dict.fromkeys(names))}" for why, names in left.items()]
        return (self.mark + "".join(map(self._written, self.rows))).encode(errors="surrogateescape"), remarks

    def _number(self, text: str) -> float:
        if not text:
            return 0
        if not (match := re.fullmatch(r"(\d[\d,.\s']*?)(?:[.,](\d\d?|0+))?", text)):
            raise GradeError(f"{self.path} gives the column's points as `{text}`, which is not a number")
        return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))

    def _obstacle(self, rows: list[Row], column: int, claims: Counter[int], score: float | None) -> str:
        if len(rows) != 1:
            return "since several rows match" if rows else "since no row matches"
        if claims[id(rows[0])] > 1:
            return "since several submissions match one row"
        if score is None:
            return "since not graded"
        locked = (
            "grade can be changed" in self.header and _key(rows[0][self.header.index("grade can be changed")]) == "no"
        )
        return "since excused or locked" * (locked or _key(rows[0][column]) == "ex")

    def _written(self, row: Row) -> str:
        if not row.changed:
            return row.text
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=self.delimiter).writerow(row.cells)
        return buffer.getvalue().removesuffix("\r\n") + row.text[len(row.text.rstrip("\r\n")) :]


def _rows_of(result: Result, index: dict[tuple[str, str], list[Row]]) -> list[Row]:
    """By id where there is one, and by name only where there is none or to tell two ids apart."""
    by_name = index.get(("name", _name_key(result.student)), [])
    if not result.student_id:
        return by_name or index.get(("id", _key(result.student)), [])
    by_id = index.get(("id", _key(result.student_id)), [])
    return by_id if len(by_id) == 1 else [row for row in by_id if any(row is other for other in by_name)] or by_id
