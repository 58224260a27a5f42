"""Reads a job's submission into the script that is to be run, before any of it is."""

import ast

from grader.sandbox import messages
from grader.sandbox.worker.script import Script
from grader.source import parsing
from grader.values import clean


def read_script(job: messages.Job) -> Script | messages.Rejected:
    try:
        program = parsing.parse(job.submission)
    except parsing.Unparsable as error:
        return messages.Rejected(clean(error.reason[:300]), error.spot)
    if program.written:
        from grader.source.notebooks.written import import_written

        import_written(program, job.instructions.functions)
    name = job.instructions.given
    given = [(f"<{name}>", each) for each in ast.parse(job.instructions.files[name]).body] if name else []
    if job.instructions.program:
        from grader.sandbox.worker.programs import program_script

        return program_script(job, program, given)
    if job.helpers:
        from grader.sandbox.worker.borrowing import borrow

        borrow(program, job.helpers)
    if not job.edited:
        script = Script(job, program, given)
        return script.rejection() or script
    from grader.sandbox.worker.mending import edited_script

    return edited_script(job, job.edited, program, given)
