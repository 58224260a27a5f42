"""Runs inside Gradescope's container: `python -m grader.kits.gradescope ROOT [--prepare]`."""

import json
import sys
from pathlib import Path
from typing import Any

from grader.api import grade
from grader.course.loading import load_course
from grader.errors import GradeError
from grader.records.result import Result
from grader.reports.text import explanation, name_of, one_line, printable, total_of
from grader.system.files import write_whole

# A near miss makes up the total, so its amount would show what the hidden cases earned.
_TELL_OF_HIDDEN = ("hidden", "near_miss")


def as_gradescope(results: list[Result]) -> dict[str, Any]:
    tests, output = [], []
    # Gradescope has its own pages for marking by hand, and adds those points to ours.
    results = [result for result in results if not result.question]
    for result in results:
        title = f"{result.problem}: {result.title}"
        # Whether a hidden case passed is not told until the grades are published.
        output += [f"{title}\n{details}"] if (details := explanation(result, hidden=False)) else []
        for case in result.cases:
            test = _test(f"{result.problem}: {name_of(case)}", case.score, case.max_score, case.ok, case.reason)
            tests.append(test | {"visibility": "after_published" if case.kind in _TELL_OF_HIDDEN else "visible"})
        if not result.cases:
            tests.append(_test(title, 0, result.max_score, False, result.message))
    report = _report("\n\n".join(output))
    # With no score, Gradescope reports a failure of the autograder rather than a zero.
    total = total_of(results)
    return report if total is None else report | {"score": total, "tests": tests}


def _test(name: str, score: float, most: float, passed: bool, output: str) -> dict[str, Any]:
    status = "passed" if passed else "failed"
    return {"name": one_line(name), "score": score, "max_score": most, "status": status, "output": one_line(output)}


def _without_score(reason: str) -> dict[str, Any]:
    return _report(f"There is no score: {printable(reason)}\nIf you cannot mend this, tell your instructor.")


def _report(output: str) -> dict[str, Any]:
    return {"output": output, "output_format": "text", "stdout_visibility": "hidden"}


def _graded(specs: list[Path], submission: Path, seed: int) -> dict[str, Any]:
    try:
        return as_gradescope(grade(specs, submission, seed=seed, one_student=True, jobs=1))
    except GradeError as error:
        return _without_score(str(error))


def main(root: Path, *, prepare: bool) -> int:
    course = json.loads((root / "source/course.json").read_bytes())
    specs = [root / "source/course" / name for name in course["specs"]]
    try:
        load_course(specs, course["seed"])
    except GradeError as error:
        print(f"grade: {error}")  # for staff only, since it may quote the spec
        if prepare:
            return 2
        report = _without_score("the course's own files have a fault, which staff can see in the autograder's output.")
    else:
        if prepare:
            return 0
        report = _graded(specs, root / "submission", course["seed"])
    write_whole(root / "results/results.json", json.dumps(report).encode())
    return 0 if "score" in report else 2


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), prepare="--prepare" in sys.argv))
