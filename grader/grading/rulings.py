"""The result of a submission whose run has broken a rule of `forbid` or `require`."""

from msgspec.structs import replace

from grader.feedback.wording import listed
from grader.records.constructs import COMPREHENSION, FOR, RECURSION, WHILE, rule_words
from grader.records.failure import Location
from grader.records.result import Result
from grader.records.suite import Instructions
from grader.sandbox.messages import Rejected

_LACKS = {
    FOR: "none of yours repeated to work out an answer. A comprehension or generator expression does not count",
    WHILE: "none of yours repeated to work out an answer",
    COMPREHENSION: "none of yours ran to work out an answer",
    RECURSION: "no function of yours called itself to work out an answer",
}


def broken_unseen(instructions: Instructions) -> Rejected:
    """For a hidden case. Fixed words and no line, since the worker's could carry the hidden values."""
    forbidden = listed(list(map(rule_words, instructions.forbid)))
    return Rejected(f"on a hidden case, your code uses what is not allowed in this problem, which forbids {forbidden}")


def with_requirements(result: Result, unused: list[str], definition: Location | None) -> Result:
    """It earns nothing if any is unused. It keeps its failing input, since a mistake may be why a line never ran."""
    if not unused:
        return result
    message = f"{rule_words(unused[0])} is required in this problem, but {_LACKS[unused[0]]}"
    return replace(
        result, status="failed", score=0.0, cases=[], message=message, behaviour=message, location=definition
    )
