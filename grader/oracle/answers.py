"""One input to one Test: is it valid, what is its answer, and how large is it?"""

from typing import Any

from grader import compare
from grader.arrays import unpack_arguments
from grader.oracle import stability
from grader.oracle.reference import Reference
from grader.oracle.rounding_error import Band, widened
from grader.oracle.solutions import other_solutions
from grader.spec import domain, model
from grader.suite import Test
from grader.values import is_number, leaves, pack_answer, unpack

UNSTABLE = "numerically unstable"
IMPRECISE = "lost in the reference's rounding error"
_CHANGE_IT = "; right programs could disagree on it. Change it, or add `exact: true` if it is an exact boundary"


class Dropped(Exception):
    """An input is not fit to judge anyone by. The message says why."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.advice = advice


def make_test(
    reference: Reference, arguments: bytes, sizes: dict[str, int], answer: Any, case: model.NamedCase | None = None
) -> Test:
    """Raises Dropped if right programs could disagree on the input."""
    if stability.overflows(reference, arguments):
        raise Dropped("too large for NumPy's integers")
    band = compare.bounds([answer], reference.problem.decimals)
    if not (case and case.exact):
        try:
            band = stability.band(reference, arguments, answer)
        except compare.Unstable:
            if not reference.checker:  # which would judge the other answers
                raise Dropped(UNSTABLE, _CHANGE_IT) from None
        band = _allowing_rounding_error(reference, arguments, answer, band, case)
    return Test(arguments, pack_answer(answer), pack_answer(band), sizes, *weigh(reference.problem, arguments))


def _allowing_rounding_error(
    reference: Reference, arguments: bytes, answer: Any, band: Band, case: model.NamedCase | None
) -> Band:
    """The band with room for the rounding error of the reference and of the spec's other solutions."""
    is_settled = case is not None and not isinstance(case.answer, model.NoAnswer)
    try:
        band = widened(reference, reference.jittered, arguments, answer, band)
    except compare.Unstable:
        if not is_settled and not reference.checker:
            raise Dropped(IMPRECISE, _CHANGE_IT) from None
    for other in other_solutions(reference):
        with reference.watched(arguments):
            got = reference.run(other.plain, unpack_arguments(arguments))
        reason = f"a matter of rounding error in {other.name}"
        try:
            wider = widened(reference, other.jittered, arguments, got, band)
        except compare.Unstable:
            if case:  # `grade check` says so if the solution fails it
                continue
            raise Dropped(reason) from None
        if not case and compare.accepts(got, *wider) and not compare.accepts(got, *band):
            raise Dropped(reason)
        band = wider
    return band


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
    with reference.watched(arguments):
        answer = reference.answer(arguments, may_raise=reference.problem.raises)
    if not stability.is_finite(reference.problem, answer):
        raise Dropped("answer not finite")
    return answer
