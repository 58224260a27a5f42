"""What `grade check` and the handout say only of a class."""

from collections.abc import Iterator

from grader.judging.calls import calls_of
from grader.records.interface import OBJECT_STEPS, shows_a_value
from grader.records.suite import Suite
from grader.values import Raises, unpack


def unseen_calls(suite: Suite) -> Iterator[str]:
    """A case that ends with a call which only changes the object does not test that change."""
    if not suite.instructions.interface:
        return
    showing = {
        call[0]
        for test in suite.all_tests
        if not isinstance(answers := unpack(test.expected), Raises)
        for call, answer in zip(calls_of(test), answers)
        if shows_a_value([answer]) and not isinstance(answer, Raises)
    }
    for case in suite.public + suite.hidden:
        calls, answers = calls_of(case.test), unpack(case.test.expected)
        if not isinstance(answers, Raises) and calls[-1][0] not in showing and not shows_a_value(answers[-1:]):
            yield f"case `{case.name}` ends with `{calls[-1][0]}`, and no later call looks at what that does"
    used = {call[0] for test in suite.all_tests for call in calls_of(test)} - {*OBJECT_STEPS}
    yield from (f"`{name}` is never called" for name in suite.instructions.interface.methods if name not in used)


def class_rules(suite: Suite) -> str:
    """For the handout."""
    interface = suite.instructions.interface
    if not interface:
        return ""
    rules = (
        f"Your `{suite.instructions.functions[0]}` is tried on sequences of calls, sometimes with two objects at once. "
        "What each call returns is compared, so a method that is to return nothing must give `None`. "
    )
    if interface.raises:
        rules += "An object is still used after one of its methods has rightly raised an exception. "
    return rules + "Below, a whole sequence counts as one call."
