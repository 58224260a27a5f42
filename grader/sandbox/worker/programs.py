"""Makes a submission that is a program into the function that a worker calls."""

import ast

from grader.sandbox.messages import Job, Rejected
from grader.sandbox.worker import rules
from grader.sandbox.worker.script import Script
from grader.source.definitions import unguarded
from grader.source.program import Program, Unparsable
from grader.source.programs import Statements, as_function
from grader.source.sameness import is_all_starter
from grader.values import clean


class _ProgramScript(Script):
    def uses(self) -> list[str]:
        """A program is a file of its own, so its functions are not those of an assignment's other parts."""
        return []


def program_script(job: Job, program: Program, given: Statements) -> Script | Rejected:
    defined = {each.name for _, each in program.statements if isinstance(each, ast.FunctionDef)}
    # Only `grade check` sends a job with no starter. Its mutants and known mistakes are functions already.
    if not job.instructions.starter and job.instructions.functions[0] in defined:
        return Script(job, program, given)
    program.statements = unguarded(program.statements)
    if program.statements and is_all_starter([each for _, each in program.statements], job.instructions):
        return Rejected(rules.STILL_THE_STARTER)
    if rejected := rules.lack_of_work(job, program):
        return rejected
    try:
        program.statements = as_function(program.statements)
    except Unparsable as error:
        return Rejected(clean(error.reason[:300]), error.spot)
    if not job.edited:
        script = _ProgramScript(job, program, given)
        return script.rules.broken() or script
    from grader.sandbox.worker.mending import edited_script

    return edited_script(job, job.edited, program, given)
