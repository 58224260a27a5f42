"""What is refused before it runs: an empty file, the untouched starter, and forbidden names."""

import ast

from msgspec.structs import replace

from grader.sandbox.messages import Job, Rejected
from grader.source.parsing import Program
from grader.source.sameness import is_starter

STILL_THE_STARTER = "this is still the starter; write your solution in it"


def rejection(job: Job, program: Program, given: list[tuple[str, ast.stmt]]) -> Rejected | None:
    """Why the program is not to be run, if there is a reason."""
    statements = [statement for _, statement in program.statements]
    if not program.skipped:  # or the student's work may be in what could not be parsed
        if not statements and not program.prose and "def " not in "".join(program.sources.values()):
            return Rejected("the file has no code in it")
        if statements and is_starter(statements, job.instructions):
            return Rejected(STILL_THE_STARTER)
    if job.instructions.forbid:
        from grader.source.forbidden import forbidden_use

        # The given code's own functions may use anything, but the student must not through its imports.
        imports = [each for each in given if isinstance(each[1], ast.Import | ast.ImportFrom)]
        if use := forbidden_use(
            job.submission, job.instructions, replace(program, statements=imports + program.statements)
        ):
            return Rejected(*use)
    return None
