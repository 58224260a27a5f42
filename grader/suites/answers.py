"""One input to one Test: is it valid, what is its answer, and how large is it?"""

from typing import Any

from grader.inputs.expressions import Outside
from grader.inputs.traits import answer_traits
from grader.records.suite import Test
from grader.records.traits import Trait
from grader.reference.reference import Reference
from grader.reference.solutions import Solution, other_solutions
from grader.spec import model
from grader.suites import single_precision, stability
from grader.suites.classes import call_traits
from grader.suites.repeatability import refuse_if_changed
from grader.suites.rounding_error import Band, widened
from grader.values import bands, compare, pack_answer, unpack
from grader.values.arrays import unpack_arguments

OUTSIDE = "outside the declared inputs"
UNSTABLE = "numerically unstable"
IMPRECISE = "lost in the reference's rounding error"
TIED = "settled by the order of tied rows"
ON_A_HALF = "on a tie in rounding"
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
    band, is_single = least_band(reference, arguments, answer), reference.signature.has_single_precision()
    if not (case and case.exact):
        try:
            band = (single_precision if is_single else stability).band(reference, arguments, answer)
        except bands.Unstable:
            if not reference.checker:  # which would judge the other answers
                refuse_if_changed(reference, arguments, answer)
                raise Dropped(UNSTABLE, _CHANGE_IT) from None
        band = _allowing_rounding_error(reference, arguments, answer, band, case)
    if not case and not reference.checker and stability.rests_on_tied_rows(reference, arguments, band):
        raise Dropped(TIED)
    weight = reference.signature.weigh(unpack_arguments(arguments))
    return Test(arguments, pack_answer(answer), pack_answer(band), sizes, *weight)


def least_band(reference: Reference, arguments: bytes, answer: Any) -> Band:
    """The band around one answer, with no other run to widen it."""
    if reference.signature.has_single_precision():
        return single_precision.unnudged_band(reference, arguments, answer)
    return bands.bounds([answer], reference.problem.decimals, reference.problem.relative)


def make_found_test(reference: Reference, arguments: bytes, sizes: dict[str, int], answer: Any) -> Test:
    """For an input that a search has found, which must be further from trouble than a drawn one."""
    if stability.is_touchy(reference, arguments, answer):
        raise Dropped("found by search, but ill-conditioned")
    return make_test(reference, arguments, sizes, answer)


def _allowing_rounding_error(
    reference: Reference, arguments: bytes, answer: Any, band: Band, case: model.NamedCase | None
) -> Band:
    """The band with room for the rounding error of the reference and of the spec's other solutions."""
    is_settled = case is not None and not isinstance(case.answer, model.NoAnswer)
    try:
        if not reference.signature.has_single_precision():  # whose band has that room already
            band = widened(reference, reference.jittered, arguments, answer, band)
    except bands.Unstable:
        if not is_settled and not reference.checker:
            refuse_if_changed(reference, arguments, answer)
            raise Dropped(IMPRECISE, _CHANGE_IT) from None
    if not is_settled and not reference.checker and stability.rests_on_a_rounding_tie(reference, arguments, band):
        refuse_if_changed(reference, arguments, answer)
        raise Dropped(ON_A_HALF, _CHANGE_IT)
    for other in other_solutions(reference):
        with reference.watched(arguments):
            got = reference.arrangement.arranged(reference.run(other.plain, unpack_arguments(arguments)), band)
        reason = f"a matter of rounding error in {other.name}"
        try:
            wider = _with_room_for(reference, other, arguments, got, band)
        except bands.Unstable:
            if case:  # `grade check` says so if the solution fails it
                continue
            raise Dropped(reason) from None
        if not case and compare.accepts(got, *wider) and not compare.accepts(got, *band):
            raise Dropped(reason)
        band = wider
    return band


def _with_room_for(reference: Reference, other: Solution, arguments: bytes, got: Any, band: Band) -> Band:
    if reference.signature.has_single_precision():
        return single_precision.widened(reference, other.plain, arguments, got, band)
    return widened(reference, other.jittered, arguments, got, band)


def valid_sizes(reference: Reference, values: list[Any], arguments: bytes) -> dict[str, int]:
    try:
        sizes = reference.signature.check(values)
    except Outside:
        raise Dropped(OUTSIDE) from None
    if not reference.admits(arguments):
        raise Dropped("refused by the precondition")
    return sizes


def generated_answer(reference: Reference, arguments: bytes) -> Any:
    with reference.watched(arguments):
        answer = reference.answer(arguments, may_raise=reference.problem.raises)
    if not stability.is_finite(reference, answer, arguments):
        raise Dropped("answer not finite")
    return answer


def traits_of(reference: Reference, test: Test) -> list[Trait]:
    of_answer = answer_traits(unpack(test.expected), has_several_outputs=reference.problem.has_several_outputs)
    if reference.graded_class:
        of_answer = call_traits(test)
    return [*reference.signature.traits(unpack_arguments(test.arguments), test.sizes), *of_answer]
