"""Proves that a kit's copy of a checker, away from the reference and its files, judges as the instructor's does."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from grader.errors import GradeError
from grader.oracle.client import Oracle
from grader.oracle.kit import KitOracle
from grader.oracle.messages import Check, Checked
from grader.records.exercise import Exercise
from grader.records.suite import Test
from grader.values import Raises, is_number, pack_answer, unpack
from grader.values.literals import abridged

TRIED = 200
_ADVICE = "It may use only its own code and what is under `files` and `given`"


def prove_checker(exercise: Exercise) -> None:
    suite = exercise.suite
    if not suite.checker or not exercise.spec:
        return
    tests = [test for test in suite.visible if not isinstance(unpack(test.expected), Raises)]
    with closing(Oracle(exercise.spec, suite.id)) as own, closing(KitOracle(suite)) as copy:
        copy.start()
        for check in _checks(tests[:: len(tests) // TRIED + 1]):
            is_approved = own.ask(check, Checked).is_approved
            try:
                agrees = copy.ask(check, Checked).is_approved == is_approved
            except GradeError as error:
                raise GradeError(f"{exercise.spec} cannot go in a kit. {error}. {_ADVICE}") from None
            if not agrees:
                raise GradeError(
                    f"{exercise.spec} cannot go in a kit: your checker {'accepts' if is_approved else 'refuses'} the "
                    f"answer {abridged(unpack(check.got))} to the input {abridged(unpack(check.arguments))}, and the "
                    f"students' copy of it does not. {_ADVICE}"
                )


def _checks(tests: list[Test]) -> Iterator[Check]:
    """For each input: the right answer, a neighbour's, and the right one turned round and negated."""
    for test, neighbour in zip(tests, tests[1:] + tests[:1]):
        expected = unpack(test.expected)
        others = [expected[::-1]] if isinstance(expected, list | str) else []
        answers = [test.expected, neighbour.expected, *map(pack_answer, [*others, _negated(expected)])]
        yield from (Check(test.arguments, got, test.expected) for got in dict.fromkeys(answers))


def _negated(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_negated, value))
    return -value if is_number(value) else value
