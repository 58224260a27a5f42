"""`--since`: each score that has moved since an earlier run's JSON, and why."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.errors import GradeError
from grader.records.result import FORMAT, Result
from grader.reports.text import by_student, labels_of, one_line, points
from grader.term.identity import keys_of


class Earlier(Struct, frozen=True):
    """What is needed of a stored result."""

    problem: str
    student: str
    student_id: str
    submission: str
    score: float | None
    max_score: float
    seed: int
    version: str
    suite_hash: str
    submission_hash: str = ""
    mark: float | None = None
    automatic_score: float | None = None
    late_percent: float = 0
    late_penalty: float = 0


class _Stored(Struct):
    format: int
    results: list[Earlier]


def read_earlier(path: Path) -> list[Earlier]:
    try:
        stored = msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=_Stored)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise GradeError(f"--since needs a file that --json wrote, and {path} is not one: {error}") from None
    if stored.format > FORMAT:
        raise GradeError(f"{path} was written by a newer version of grade")
    return stored.results


def changes_since(earlier: list[Earlier], results: list[Result]) -> list[str]:
    before, students = dict(zip(keys_of(earlier), earlier)), by_student(results)
    labels = {id(result): label for own, label in zip(students, labels_of(students)) for result in own}
    problems, earlier_problems = {each.problem for each in results}, {each.problem for each in earlier}
    lines = []
    for key, new in zip(keys_of(results), results):
        who = f"{labels[id(new)]} on {new.problem}"
        if (old := before.pop(key, None)) is None:
            what = "student" if new.problem in earlier_problems else "problem"
            lines.append(f"{who}: nothing to {_score(new)}; the {what} is new")
        elif (old.score, old.max_score) != (new.score, new.max_score):
            lines.append(f"{who}: {_score(old)} to {_score(new)}; {_causes(old, new)}")
    gone = [old for old in before.values() if old.problem in problems]
    lines += [
        f"{old.student} on {old.problem}: {_score(old)} to nothing; the student is not in this run" for old in gone
    ]
    if dropped := sorted(earlier_problems - problems):
        lines.append(f"Not in this run: problem {', '.join(dropped)}.")
    return list(map(one_line, lines)) or ["No score has moved."]


def _score(result: Earlier | Result) -> str:
    return f"{points(result.score) or '-'}/{points(result.max_score)}"


def _causes(old: Earlier, new: Result) -> str:
    is_by_hand = old.mark is not None and new.mark is not None
    was_untouched = old.mark is None and not old.late_penalty  # the first release wrote no automatic score
    automatic = old.score if old.automatic_score is None and was_untouched else old.automatic_score
    is_by_tests = not is_by_hand and automatic != new.automatic_score
    changed = {
        "the submission": old.submission_hash != new.submission_hash and is_by_tests,
        "the seed": old.seed != new.seed and is_by_tests,
        "the problem": old.max_score != new.max_score
        or (old.seed == new.seed and old.suite_hash != new.suite_hash and is_by_tests and not new.question),
        "the mark": old.mark != new.mark,
        "the late penalty": _is_charged_otherwise(old, new),
    }
    if causes := [what for what, has_changed in changed.items() if has_changed]:
        return f"{' and '.join(causes)} changed"
    if old.late_penalty != new.late_penalty and old.automatic_score == new.automatic_score:
        return "the late penalty is rounded otherwise, since another part changed"
    if old.version != new.version:
        return "the version of grade changed"
    return "its file and tests are the same, so the reference, an earlier part or the computer changed"


def _is_charged_otherwise(old: Earlier, new: Result) -> bool:
    # Without a usable time, a policy withholds a score that the tests gave.
    was_withheld, is_withheld = (each.score is None and each.automatic_score is not None for each in (old, new))
    return old.late_percent != new.late_percent or was_withheld != is_withheld
