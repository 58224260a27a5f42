"""A gradebook of our own, a row for each student, that Excel opens as it is."""

import csv
import io
from pathlib import Path

from grader.errors import GradeError
from grader.reports.sheet import Sheet
from grader.reports.text import by_student, one_line, points, total_of
from grader.result import Result


def refuse_lms_file(path: Path) -> None:
    try:
        Sheet(path)
    except GradeError:
        return
    raise GradeError(f"{path} is an LMS's gradebook, which --csv would replace; to fill it in, add --gradebook {path}")


def as_csv(results: list[Result]) -> bytes:
    students = by_student(results)
    header = ["student", "id"]
    for result in students[0]:
        header += [f"{_text(result.problem)} score", f"{_text(result.problem)} status"]
    rows = [[*header, "total", "out of", "remarks"]]
    for own in students:
        row = [_text(own[0].student), _text(own[0].student_id)]
        for result in own:
            row += [points(result.score), result.status]
        remarks = "; ".join(f"problem {result.problem}: {result.message}" for result in own if result.message)
        rows.append([*row, points(total_of(own)), points(sum(result.max_score for result in own)), _text(remarks)])
    buffer = io.StringIO()
    # Quoted throughout, so that a semicolon in a name starts no new cell where that is the separator.
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(rows)
    return buffer.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _text(text: str) -> str:
    text = one_line(text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
