"""What is refused: an empty file, the untouched starter, and what breaks a problem's own rules."""

import ast
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from grader.sandbox.messages import Job, Rejected, WorkerMessage
from grader.source.parsing import Program
from grader.source.sameness import is_starter

STILL_THE_STARTER = "this is still the starter; write your solution in it"


class Rules:
    """Those of a problem that forbids and requires nothing. `enforcing.py` has the others."""

    def broken(self) -> Rejected | None:
        """What reading the code shows."""
        return None

    def start(self, home: str, send: Callable[[WorkerMessage], None]) -> None:
        """Before any of the student's code runs. `home` is their folder, with a final slash."""

    def running(self, statement: ast.stmt) -> AbstractContextManager[None]:
        """While one of their top-level statements is compiled and run."""
        return nullcontext()

    def loaded(self) -> None:
        """All that runs from now on is run for the graded function."""


def rules_for(job: Job, program: Program, given: list[tuple[str, ast.stmt]]) -> Rules:
    if not job.instructions.has_rules:
        return Rules()
    from grader.sandbox.worker.enforcing import Enforced

    return Enforced(job, program, given)


def lack_of_work(job: Job, program: Program) -> Rejected | None:
    """Why the program is not to be run, if there is a reason."""
    statements = [statement for _, statement in program.statements]
    if not program.skipped:  # or the student's work may be in what could not be parsed
        if not statements and not program.prose and "def " not in "".join(program.sources.values()):
            return Rejected("the file has no code in it")
        if statements and is_starter(statements, job.instructions):
            return Rejected(STILL_THE_STARTER)
    return None
