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
from grader.reports.text import emit, located, name_of, one_line, printable
from grader.system.files import write_whole


def as_classroom50(results: list[Result], environment: Mapping[str, str]) -> dict[str, Any]:
    rows = []
    for result in results:
        rows += [
            (f"{result.problem}: {name_of(case)}", case.ok, case.score, case.max_score, case.reason)
            for case in result.cases
        ]
        if not result.cases:
            rows.append((f"{result.problem}: {result.title}", False, 0, result.max_score, located(result)))
    # Scores must be integers, so fractional points are counted in hundredths.
    scale = 1 if all(most == int(most) for _, _, _, most, _ in rows) else 100
    tests: list[dict[str, Any]] = [
        {
            "test-name": one_line(name),
            "passed": passed,
            "score": math.floor(score * scale + 1e-6),
            "max-score": math.floor(most * scale + 1e-6),
            "message": one_line(reason),
        }
        for name, passed, score, most, reason in rows
    ]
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
        emit(f"grade: {printable(str(error))}\n", sys.stderr)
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
