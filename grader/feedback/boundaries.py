"""Whether a function is wrong only at a few exact values of one argument, as with `>` for `>=`."""

from grader.feedback.wording import listed
from grader.judging.judge import Outcome
from grader.records.suite import Suite
from grader.suites.simplicity import WEIGHED_IN_FULL
from grader.values import unpack

MOST_VALUES = 5
# With fewer different values tried, a few of them are no boundary.
LEAST_TRIED = 30


def boundary_remark(suite: Suite, outcomes: list[Outcome]) -> str | None:
    """Needs a pass on each side of each such value, and none at it."""
    if any(not each.passed and each.test.bulk > WEIGHED_IN_FULL for each in outcomes):
        return None
    tried = [(unpack(each.test.arguments), each.passed) for each in outcomes if each.test.bulk <= WEIGHED_IN_FULL]
    for place, name in enumerate(suite.instructions.parameters):
        if not all(type(arguments[place]) is int for arguments, _ in tried):
            continue
        failing = {arguments[place] for arguments, passed in tried if not passed}
        passing = {arguments[place] for arguments, passed in tried if passed}
        is_exact = all(value not in passing and {value - 1, value + 1} <= passing for value in failing)
        # Every small number is tried, so its neighbours pass whatever the mistake.
        is_tested_edge = all(abs(value) > 20 or value == 0 for value in failing)
        if 0 < len(failing) <= MOST_VALUES and len(passing) >= LEAST_TRIED and is_exact and is_tested_edge:
            values = listed([str(value) for value in sorted(failing)], "or")
            return f"Of the inputs tried, it fails only when `{name}` is exactly {values}; one more or one less passes."
    return None
