"""Fills in the grades of a teacher's own gradebook. A doubt about a row or a column is reported, never settled."""

import re
from collections import Counter
from pathlib import Path

from grader.errors import GradeError, mend
from grader.reports.sheet import PARTICIPANT, Row, Sheet, key
from grader.reports.text import by_student, points, total_of
from grader.result import Result, rounded_down

_IDS = ("id", "sis user id", "id number")
_LOGINS = ("sis login id", "email address", "username")
_NAMES = ("student", "lastname", "firstname", "full name")


def _words(name: str) -> list[str]:
    """The same for "Ng, Alice", "Alice Ng" and alice_ng."""
    return sorted(re.findall(r"[^\W_]+", key(name)))


class Gradebook:
    def __init__(self, path: Path, columns: list[str]) -> None:
        sheet = self.sheet = Sheet(path)
        # Which column takes which problem's score; "" stands for the total.
        self.chosen: dict[str, int] = {}
        for choice in columns:
            problem, equals, name = choice.partition("=")
            problem, name = (problem, name) if equals and key(choice) not in sheet.header else ("", choice)
            self.chosen[problem] = sheet.column(name)
        if not columns and not sheet.is_canvas:
            self.chosen[""] = sheet.column("Grade")
        self.by_id: dict[str, list[Row]] = {}
        self.by_name: dict[str, list[Row]] = {}
        for row in sheet.body:
            participant = None if sheet.is_canvas else PARTICIPANT.fullmatch(sheet.cell(row, "identifier") or row[0])
            ids = {key(sheet.cell(row, title)).removesuffix(".0") for title in _IDS + _LOGINS} | {
                participant[1] if participant else ""
            }
            names = [self._name(row), *(sheet.cell(row, title).partition("@")[0] for title in _LOGINS)]
            for each in ids - {""}:
                self.by_id.setdefault(each, []).append(row)
            for each in {" ".join(_words(name)) for name in names} - {""}:
                self.by_name.setdefault(each, []).append(row)

    def _name(self, row: Row) -> str:
        return " ".join(self.sheet.cell(row, title) for title in _NAMES)

    def _rows_of(self, result: Result) -> list[Row]:
        if not result.student_id:
            return self.by_name.get(" ".join(_words(result.student))) or self.by_id.get(key(result.student), [])
        # One system's id can be another person's in the next, so some part of the name must agree too.
        letters = "".join(_words(result.student))

        def agrees(row: Row) -> bool:
            words = _words(self._name(row))
            return (
                not words
                or letters == "participant"
                or any(word in letters for word in words if len(word) > 1 or not word.isascii())
            )

        return list(filter(agrees, self.by_id.get(key(result.student_id), [])))

    def _targets(self, problems: list[Result]) -> dict[str, int]:
        sheet, ids = self.sheet, [result.problem for result in problems]
        for problem in self.chosen.keys() - {"", *ids}:
            raise GradeError(f"--column names the problem `{problem}`; {mend(problem, ids)}")
        if self.chosen:
            return self.chosen
        assignments = [column for column, title in enumerate(sheet.header) if re.fullmatch(r".* \(\d+\)", title)]
        named = [[column for column in assignments if _names(sheet.header[column], result)] for result in problems]
        if all(len(columns) == 1 for columns in named) and len({columns[0] for columns in named}) == len(named):
            return {problem: columns[0] for problem, columns in zip(ids, named)}
        # The only assignment is surely the one meant, unless it holds grades already.
        if len(assignments) == 1 and all(
            key(row[assignments[0]]) in ("", "ex") for row in sheet.body if sheet.cell(row, "id")
        ):
            return {"": assignments[0]}
        choices = ", ".join(sheet.titles[column] for column in assignments) or "it has no assignments"
        raise GradeError(f"say which column of {sheet.path} to fill, with --column NAME or --column ID=NAME: {choices}")

    def _most(self, row: Row, column: int) -> str:
        if self.sheet.is_canvas:
            return next((each[column] for each in self.sheet.body[:5] if "points possible" in map(key, each.cells)), "")
        return self.sheet.cell(row, "maximum grade") or row[column + 1]

    def _obstacle(self, rows: list[Row], column: int, claims: Counter[int]) -> str:
        if len(rows) != 1:
            return "several rows match" if rows else "no row matches by id and name"
        if claims[id(rows[0])] > 1:
            return "several submissions match one row"
        locked = key(self.sheet.cell(rows[0], "grade can be changed")) == "no"
        return "excused or locked" * (locked or key(rows[0][column]) == "ex")

    def filled(self, results: list[Result]) -> tuple[bytes, list[str]]:
        """The file, and what the teacher should know about it."""
        sheet, students = self.sheet, by_student(results)
        targets = self._targets(students[0])
        matches = [self._rows_of(own[0]) for own in students]
        claims = Counter(id(rows[0]) for rows in matches if len(rows) == 1)
        left: dict[str, list[str]] = {}
        scalings, earlier = set(), []
        for own, rows in zip(students, matches):
            for problem, column in targets.items():
                counted = [result for result in own if problem in ("", result.problem)]
                score, out_of = total_of(counted), sum(result.max_score for result in counted)
                why = self._obstacle(rows, column, claims)
                if why or score is None:
                    left.setdefault(why or "not graded", []).append(own[0].student)
                    continue
                most, separator = sheet.number(self._most(rows[0], column))
                if most and out_of and most != out_of:
                    score = rounded_down(score * most / out_of)
                    scalings.add(f"Scores out of {points(out_of)} were scaled to the column's {points(most)}.")
                earlier.append(rows[0][column])
                sheet.put(rows[0], column, points(score).replace(".", separator))
        titles = ", ".join(sheet.titles[column] for column in targets.values())
        remarks = [
            f"Filled {len(earlier)} cells of {titles}; {sum(map(bool, earlier))} held a grade before.",
            *scalings,
        ]
        remarks += [f"Not filled, since {why}: {', '.join(dict.fromkeys(names))}" for why, names in left.items()]
        return bytes(sheet), remarks


def _names(title: str, result: Result) -> bool:
    as_id = rf"(problem|exercise|p)?\W*{re.escape(key(result.problem))}(\W.*)"
    return key(result.title) in title or bool(re.fullmatch(as_id, title))
