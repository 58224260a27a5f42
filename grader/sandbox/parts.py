"""The modules of ours that only some workers need.

A confined worker may be unable to read our files, so its server imports them first. Every run waits for that server,
so it imports only those that a submission and its problem call for.
"""

from grader.records.exercise import Exercise
from grader.records.submission import Submission
from grader.source.notebooks.signs import may_be_ipython

# For a submission that has failed.
MENDING = "grader.sandbox.worker.mending"
# For a part that is graded again with the reference's helpers.
BORROWING = "grader.sandbox.worker.borrowing"


def parts_for(exercise: Exercise, submission: Submission) -> list[str]:
    parts = ["grader.sandbox.worker.exploring", *exercise.input_modules] if exercise.search_space else []
    if exercise.suite.instructions.has_rules:
        parts.append("grader.sandbox.worker.enforcing")
    if exercise.suite.instructions.program:
        parts += ["grader.sandbox.worker.programs", "grader.calling.program_runs"]
    if may_be_ipython(submission.files[submission.main], submission.cells):
        parts += ["grader.source.notebooks.files", "grader.source.notebooks.written", "grader.source.notebooks.shell"]
    return parts
