"""What is refused before it runs: an empty file, the untouched starter, and forbidden names."""

import ast

from grader import definitions
from grader.sandbox.forbidden import forbidden_use
from grader.sandbox.messages import Job, Rejected
from grader.sandbox.parsing import Program


def rejection(job: Job, program: Program) -> Rejected | None:
    statements = [statement for _, statement in program.statements]
    if not program.skipped:  # or the student's work may be in what could not be parsed
        if not statements:
            return Rejected("the file has no code in it")
        if _is_starter(job, statements):
            return Rejected("this is still the starter; write your solution in it")
    return forbidden_use(job, program) if job.brief.forbid else None


def _is_starter(job: Job, statements: list[ast.stmt]) -> bool:
    try:
        starter = ast.parse(job.brief.starter).body
    except SyntaxError:
        return False
    if _lengths(statements) != _lengths(starter) or not _lengths(starter).keys() & job.brief.functions:
        return False
    mine, given = (list(map(ast.dump, definitions.needed(each, job.brief.functions))) for each in (statements, starter))
    return mine == given


def _lengths(statements: list[ast.stmt]) -> dict[str, int]:
    """A quick first look, which spares nearly every submission the full comparison."""
    return {s.name: len(s.body) for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef)}
