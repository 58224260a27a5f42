"""`--marks`: scores and comments that people have given, which outlive every regrade."""

import re
from pathlib import Path

from msgspec.structs import replace

from grader.errors import suggestion
from grader.records.result import Result
from grader.reports.gradebooks.base import decimal
from grader.reports.gradebooks.people import id_key
from grader.reports.text import folded, one_line, points
from grader.term.marks_file import MarkRow, MarksFile
from grader.term.seen import Seen
from grader.term.students import Students


class Marks:
    def __init__(self, path: Path, *, is_whole_course: bool) -> None:
        """If only some problems are being graded, rows for the others are passed over."""
        self.file, self.seen, self.is_whole_course = MarksFile(path), Seen(path), is_whole_course

    def files(self) -> list[Path]:
        return [self.file.path, self.seen.path]

    def applied_to(self, results: list[Result]) -> tuple[list[Result], list[str]]:
        """The results with their marks, and remarks. Nothing is written unless every row is sound."""
        students = Students(results)
        rows = self._rows_by_result(students, list(dict.fromkeys(result.problem for result in results)))
        marked = [_marked(result, rows[id(result)]) if id(result) in rows else result for result in results]
        stale = self.seen.changed_since_marked(marked)
        waiting = [result for result, new in zip(results, marked) if new.score is None]
        new_rows = [(self._label(students, each), each.problem) for each in waiting if id(each) not in rows]
        remarks = [f"{sum(each.mark is not None for each in marked):,} applied; {len(waiting):,} still to give."]
        if new_rows or not self.file.path.exists():
            self.file.add(sorted(new_rows, key=lambda row: row[1]))
            remarks.append(f"Added {len(new_rows):,} {'row' if len(new_rows) == 1 else 'rows'} to {self.file.path}.")
        self.seen.save()
        if passed_over := len(self.file.rows) - len(rows):
            remarks.append(f"{passed_over:,} of its rows name a problem that is not in this run.")
        remarks += [
            f"{students.label(results[index])} on {results[index].problem}: the submission has changed since it was "
            f"marked ({rows[id(results[index])].place}). The mark stands; edit its score or comment to confirm it."
            for index in stale
        ]
        for index in stale:
            marked[index] = replace(marked[index], changed_since_marked=True)
        return marked, list(map(one_line, remarks + _doubts(marked)))

    def _label(self, students: Students, result: Result) -> str:
        label, own_id = students.label(result), result.student_id
        return label if self.seen.first_id(label, own_id) == own_id else f"{result.student} ({own_id})"

    def _check_id(self, row: MarkRow, result: Result) -> None:
        own_id = result.student_id
        if own_id and row.student_id and id_key(row.student_id) != id_key(own_id):
            raise row.error(f"`{row.student}` has the id {own_id}, but this row's is {row.student_id}")
        if (first := self.seen.first_id(row.student, own_id)) != own_id:
            raise row.error(
                f"`{row.student}` was the student with the id {first} in an earlier run, and here only {own_id} has "
                "that name; write the id of the one that is meant"
            )

    def _rows_by_result(self, students: Students, problems: list[str]) -> dict[int, MarkRow]:
        rows: dict[int, MarkRow] = {}
        for row in self.file.rows:
            if not row.student or not row.problem:
                raise row.error(f"there is no {'problem' if row.student else 'student'} in this row")
            if not (problem := _problem(row, problems)):
                if self.is_whole_course:
                    raise row.error(f"there is no problem `{row.problem}`; {suggestion(row.problem, problems)}")
                continue
            (result,) = [each for each in students.named(row.student, row.place) if each.problem == problem]
            self._check_id(row, result)
            _refuse_swallowed_rows(row, problems)
            if (first := rows.setdefault(id(result), row)) is not row:
                raise row.error(f"{result.student} already has a row for {problem}, at {first.place}; keep one")
        return rows


def _refuse_swallowed_rows(row: MarkRow, problems: list[str]) -> None:
    """Between two stray quotation marks, classmates' rows are one comment, which this student would be shown."""
    names = {folded(name) for problem in problems for name in (problem, problem.rpartition(".")[2])}
    for line in row.comment.split("\n")[1:]:
        if len(cells := re.split(r"[,;\t]", line)) >= 3 and not names.isdisjoint(map(folded, cells)):
            raise row.error("its comment runs on into other rows; look for a stray quotation mark")


def _doubts(results: list[Result]) -> list[str]:
    """Marks that may not do what their marker now wants."""
    by_work: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        by_work.setdefault((result.problem, result.submission), []).append(result)
    doubts = []
    for (problem, _), group in by_work.items():
        if len({each.mark for each in group}) > 1:
            names = " and ".join(each.student for each in group)
            doubts.append(f"{names} handed in {problem} together, but their marks differ.")
    for each in results:
        if each.mark is not None and each.mark < (each.automatic_score or 0):
            scores = f"{points(each.mark)} is below the automatic {points(each.automatic_score)}"
            doubts.append(f"{each.student} on {each.problem}: the mark of {scores}.")
    return doubts


def _problem(row: MarkRow, problems: list[str]) -> str | None:
    """A part may go by its own id. A spreadsheet turns the id 1.10 into 1.1, so then neither can be told."""
    name, number = folded(row.problem), decimal(row.problem)
    found = [each for each in problems if folded(each) == name or (number is not None and decimal(each) == number)]
    if len(found) > 1 and row.problem in found and len(row.problem) > min(map(len, found)):
        return row.problem
    found = found or [each for each in problems if folded(each).endswith(f".{name}")]
    if len(found) > 1:
        raise row.error(f"`{row.problem}` could be any of {', '.join(found)}; give its whole id, which is not a number")
    return found[0] if found else None


def _marked(result: Result, row: MarkRow) -> Result:
    """A status tells what the tests found, so a mark changes it only where they found nothing."""
    if not row.score:
        return replace(result, comment=row.comment)
    text, slash, out_of = row.score.replace("\N{MINUS SIGN}", "-").partition("/")
    score = decimal(re.sub(r"^[.,]", "0.", text.removeprefix("'")))
    if score is None or (slash and decimal(out_of) != result.max_score):
        raise row.error(f"the score `{row.score}` should be a number from 0 to {points(result.max_score)}, or empty")
    if not 0 <= score <= result.max_score:
        raise row.error(f"the score {row.score} is out of range: {result.problem} is out of {points(result.max_score)}")
    score, status = round(score, 2) + 0.0, result.status
    if result.score is None or result.question:
        status = "passed" if score == result.max_score else "failed"
    return replace(result, score=score, mark=score, comment=row.comment, status=status)
