"""One input to one Test: is it valid, what is its answer, and how large is it?"""

from typing import Any

from grader import compare
from grader.oracle import stability
from grader.oracle.reference import Reference
from grader.spec import domain, model
from grader.suite import Test
from grader.values import is_number, leaves, pack_answer, unpack


class Dropped(Exception):
    """An input is not fit to judge anyone by. The message says why."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.advice = advice


def make_test(
    reference: Reference, arguments: bytes, sizes: dict[str, int], answer: Any, *, exact: bool = False
) -> Test:
    if stability.overflows(reference, arguments):
        raise Dropped("too large for NumPy's integers")
    try:
        band = stability.band(reference, arguments, answer, exact=exact)
    except compare.Unstable:
        if not reference.checker:
            advice = "; right programs could disagree on it. Change it, or add `exact: true` if it is an exact boundary"
            raise Dropped("numerically unstable", advice) from None
        band = compare.bounds([answer], reference.problem.decimals)  # the checker judges the other answers
    return Test(arguments, pack_answer(answer), pack_answer(band), sizes, *weigh(reference.problem, arguments))


def weigh(problem: model.Problem, arguments: bytes) -> tuple[int, int]:
    """An input's bulk and effort; see `Test`."""
    bulk = effort = 0
    for declared, value in zip(problem.inputs.values(), unpack(arguments)):
        items = [] if isinstance(declared, model.Choice | model.Boolean) else leaves(value)
        numbers = [item for item in items if is_number(item)]
        letters = sum(len(item) for item in items if isinstance(item, str))
        bulk += len(items) + letters // 2
        sample = [len(repr(min(abs(number), 10**20 - 1)).strip("0.")) or 1 for number in numbers[:200]]
        effort += letters + sum(sample) * len(numbers) // max(len(sample), 1)
        effort += value if isinstance(declared, model.Count) and type(value) is int else 0
    return bulk, effort


def valid_sizes(reference: Reference, values: list[Any], arguments: bytes) -> dict[str, int]:
    try:
        sizes = domain.measure(reference.problem, values)
    except domain.Outside:
        raise Dropped("outside the declared inputs") from None
    if not reference.admits(arguments):
        raise Dropped("refused by the precondition")
    return sizes


def generated_answer(reference: Reference, arguments: bytes) -> Any:
    with reference.watched():
        answer = reference.answer(arguments, may_raise=reference.problem.raises)
    if not stability.is_finite(reference.problem, answer):
        raise Dropped("answer not finite")
    return answer
