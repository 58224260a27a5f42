"""What is refused before it runs: an empty file, the untouched starter, and forbidden names."""

from grader.sandbox.messages import Job, Rejected
from grader.source.forbidden import forbidden_use
from grader.source.parsing import Program
from grader.source.sameness import is_starter


def rejection(job: Job, program: Program) -> Rejected | None:
    """Why the program is not to be run, if there is a reason."""
    statements = [statement for _, statement in program.statements]
    if not program.skipped:  # or the student's work may be in what could not be parsed
        if not statements:
            return Rejected("the file has no code in it")
        if is_starter(statements, job.instructions):
            return Rejected("this is still the starter; write your solution in it")
    if job.instructions.forbid and (use := forbidden_use(job.submission, job.instructions, program)):
        return Rejected(*use)
    return None
