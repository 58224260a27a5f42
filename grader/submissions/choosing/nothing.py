"""The result for a student who has no file that could be graded."""

import re

from msgspec import Struct

from grader.records.result import Status
from grader.records.suite import Suite
from grader.submissions.choosing import doubts, gathering
from grader.submissions.choosing.names import answers, sought
from grader.submissions.choosing.work import Work
from grader.submissions.spelling import unmarked


class NoChoice(Struct, frozen=True):
    """There is nothing to run, and this is the result."""

    path: str
    status: Status
    reason: str
    notes: list[str] = []


def why_nothing(path: str, work: Work, suite: Suite, others: list[Suite]) -> NoChoice:
    """`others` are the run's other problems."""
    if work.unopened:
        return NoChoice(path, "not_graded", first_unopened(work))
    if hidden := doubts.work_in_documents(work, suite, ""):
        return NoChoice(path, "not_graded", hidden[0])
    if not work.files:
        return NoChoice(path, "missing", "nothing was handed in")
    unused = ", ".join(_unused(work, others)[:5])
    reason = f"there is no {sought(suite)}" if suite.instructions.program else f"no file defines {sought(suite)}"
    if not work.code:
        reason = f"there is no .py or .ipynb file, only {unused}"
    return NoChoice(path, "missing", reason, [f"{unused} earned nothing"] if unused else [])


def _unused(work: Work, others: list[Suite]) -> list[str]:
    """The files that neither answer another problem nor are named in such an answer."""
    used = {name: code.text for name, code in work.code.items() if any(answers(o, name, code.text) for o in others)}
    words = set(re.findall(r"\w+", "\n".join(used.values())))
    return [name for name in work.files if name not in used and gathering.importable_as(unmarked(name)) not in words]


def first_unopened(work: Work) -> str:
    name, reason = next(iter(work.unopened.items()))
    return f"{name} {reason}"
