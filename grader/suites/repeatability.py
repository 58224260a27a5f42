"""Refuses a reference whose answers depend on earlier calls or on chance, since no right program could match them."""

from typing import Any

from grader.errors import GradeError
from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.source.rewriting import Rewriter
from grader.values import unpack
from grader.values.arrays import unpack_arguments
from grader.values.literals import abridged

TRIED = 60


def refuse_if_changed(reference: Reference, arguments: bytes, answer: Any) -> None:
    """For an input that seems unstable, before the input is blamed."""
    with reference.watched(arguments):
        again = reference.run(reference.solution, unpack_arguments(arguments))
    if not reference.agrees(again, answer, reference.problem.decimals):
        raise _error(reference, arguments, answer, again)


def refuse_if_order_matters(reference: Reference, tests: list[Test]) -> None:
    """Tries some of the tests backwards, in a module that has made no call yet."""
    fresh = reference.rewritten(Rewriter())
    for test in reversed(tests[: TRIED // 2] + tests[TRIED // 2 :: 1 + len(tests) // (TRIED // 2)]):
        with reference.watched(test.arguments):
            again = reference.run(fresh, unpack_arguments(test.arguments))
        if not reference.is_right(test, again):
            raise _error(reference, test.arguments, unpack(test.expected), again)


def _error(reference: Reference, arguments: bytes, first: Any, second: Any) -> GradeError:
    if name := reference.problem.variable:
        message = f"`{name}` is {abridged(first)} on one run and {abridged(second)} on the next, so cannot be compared"
        return reference.spec.error(f"{message}; seed its random numbers in code that students are given", "variable")
    return reference.spec.error(
        f"the reference is not deterministic: it gave {abridged(first)} and then {abridged(second)} for"
        f"{reference.quoted(arguments)}\nLook for a global, a cache or a default argument that remembers earlier "
        "calls. If it draws random numbers, add `seeded: true`.",
        "function",
    )
