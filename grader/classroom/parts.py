"""Which of a student's earlier parts a later one may be excused for."""

from msgspec.structs import replace

from grader.records.exercise import Exercise
from grader.records.helper import Helper
from grader.records.result import Result


def wrong_helpers(exercise: Exercise, parts: list[Exercise], results: list[Result]) -> list[Helper]:
    """`results` are those of the parts before it. A program stands alone."""
    own = exercise.suite.instructions
    helpers = [
        replace(part.helper or Helper(part.suite.id, part.suite.instructions.functions), has_passed=has_passed)
        for part, result in zip(parts, results)
        if not (own.program or part.suite.instructions.program or part.suite.question)
        if (has_passed := _passes_on_a_wrong_part(result)) or result.status in ("failed", "missing")
    ]
    # Two parts may test one function, which must not then stand in for itself.
    return [helper for helper in helpers if set(helper.names).isdisjoint(own.functions)]


def _passes_on_a_wrong_part(result: Result) -> bool:
    return result.status == "passed" and bool(result.wrong_parts_used) and not result.regraded
