"""Which of a student's earlier parts a later one may be excused for."""

from grader.records.exercise import Exercise
from grader.records.helper import Helper
from grader.records.result import Result


def wrong_helpers(exercise: Exercise, parts: list[Exercise], results: list[Result]) -> list[Helper]:
    """`results` are those of the parts before it. A program stands alone."""
    own = exercise.suite.instructions
    wrong = [part for part, result in zip(parts, results) if result.status in ("failed", "missing")]
    helpers = [
        part.helper or Helper(part.suite.id, part.suite.instructions.functions)
        for part in wrong
        if not (own.program or part.suite.instructions.program or part.suite.question)
    ]
    # Two parts may test one function, which must not then stand in for itself.
    return [helper for helper in helpers if set(helper.names).isdisjoint(own.functions)]
