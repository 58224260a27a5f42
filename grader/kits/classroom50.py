"""Runs in a student's checkout under Classroom 50: `python -m grader.kits.classroom50 BUNDLE`."""

import json
import math
import os
import sys
from collections.abc import Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from grader.api import grade
from grader.errors import GradeError
from grader.records.result import Result, exit_status
from grader.reports import github
from grader.reports.text import located, name_of, one_line
from grader.system.files import write_whole


def _whole(points: float) -> int:
    return math.floor(points + 1e-6)


def _row(name: str, passed: bool, score: int, most: int, reason: str) -> dict[str, Any]:
    return {
        "test-name": one_line(name),
        "passed": passed,
        "score": score,
        "max-score": most,
        "message": one_line(reason),
    }


def _rows(result: Result, scale: int) -> list[dict[str, Any]]:
    """In whole numbers, none above its row's maximum, that sum to the score rounded down once."""
    if not result.cases:
        return [_row(f"{result.problem}: {result.title}", False, 0, _whole(result.max_score * scale), located(result))]
    cases = result.cases
    most = [_whole(case.max_score * scale) for case in cases]
    scores = [min(_whole(case.score * scale), limit) for case, limit in zip(cases, most)]
    # The fractions, and a near miss's points, go to the rows that have room, the largest fraction first.
    spare = _whole((result.score or 0) * scale) - sum(scores)
    while spare > 0 and (open_rows := [row for row, limit in enumerate(most) if scores[row] < limit]):
        neediest = max(open_rows, key=lambda row: cases[row].score * scale - scores[row])
        scores[neediest] += 1
        spare -= 1
    return [
        _row(f"{result.problem}: {name_of(case)}", case.ok, score, limit, case.reason)
        for case, score, limit in zip(cases, scores, most)
    ]


def as_classroom50(results: list[Result], environment: Mapping[str, str]) -> dict[str, Any]:
    results = [result for result in results if result.status != "unmarked"]
    # Scores must be integers, so fractional points are counted in hundredths.
    maxima = [case.max_score for result in results for case in result.cases]
    maxima += [result.max_score for result in results if not result.cases]
    scale = 1 if all(most == int(most) for most in maxima) else 100
    tests = [row for result in results for row in _rows(result, scale)]
    commit = environment.get("COMMIT_URL", "")
    return {
        "schema": "classroom50/result/v1",
        "classroom": environment.get("CLASSROOM", ""),
        "assignment": environment.get("ASSIGNMENT", ""),
        "assignment_type": environment.get("ASSIGNMENT_TYPE", "individual"),
        "owner": environment.get("OWNER", ""),
        "submission": environment.get("SUBMISSION_TAG", ""),
        "commit": commit,
        "release": environment.get("RELEASE_URL") or commit,
        "review": environment.get("REVIEW_URL") or commit,
        "datetime": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
        "tests": tests,
    }


def main(bundle: str) -> int:
    """A failing student is exit 0; any other status tells the platform that grading itself failed."""
    try:
        results = grade(bundle, ".", one_student=True)
    except GradeError as error:
        github.report_no_score(str(error))
        return 2
    github.report(results, [])
    if exit_status(results) == 2:
        return 2
    outputs = {
        "result.json": json.dumps(as_classroom50(results, os.environ)),
        "release-body.md": github.summary(results),
    }
    for name, text in outputs.items():
        Path(name).unlink(missing_ok=True)  # the student may have committed a link by this name
        write_whole(Path(name), text.encode())
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
