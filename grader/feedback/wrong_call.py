"""Words for the first call on an object that went wrong."""

from typing import Any

from msgspec import Struct

from grader.calling.instance import UnfitMember
from grader.feedback.call_code import SHOWN_VALUES, CallWriter, Step, viewed
from grader.feedback.wording import counted
from grader.judging.calls import CONSTRUCTOR, WrongCall, calls_of, first_wrong_call
from grader.judging.judge import Outcome
from grader.records.failure import Failure
from grader.records.interface import OBJECT_STEPS
from grader.records.suite import Suite
from grader.sandbox.messages import Raised, Returned
from grader.suites.simplicity import is_faint_error
from grader.values import Raises, compare, unpack
from grader.values.literals import literal


class Difference(Struct, frozen=True):
    """The line of code whose answer differs, with the lines that lead up to it."""

    before: list[Step]
    step: Step
    got: Any
    band: tuple[Any, Any]


def difference(writer: CallWriter, outcome: Outcome, wrong: WrongCall) -> Difference:
    """If both calls return an object, it is the first view of that which differs."""
    steps, place = writer.steps(outcome.test), wrong.index - CONSTRUCTOR
    before, step = steps[:place], steps[place]
    if wrong.index == CONSTRUCTOR:
        return Difference(before, step, wrong.got, (step.answer, step.answer))
    low, high = (end[wrong.index] for end in unpack(outcome.test.band))
    got, lows, highs = viewed(wrong.got), viewed(low), viewed(high)
    if got and lows and highs and got.keys() == lows.keys():
        opened = writer.opened(step)
        for place, name in enumerate(lows, 1):
            if not compare.accepts(got[name], lows[name], highs[name]):
                return Difference(before + opened[:place], opened[place], got[name], (lows[name], highs[name]))
    return Difference(before, step, wrong.got, (low, high))


def duty(writer: CallWriter, answer: Any) -> str:
    """Words that follow "should"."""
    return f"raise {answer.kinds[0]}" if isinstance(answer, Raises) else f"give {writer.value(answer)}"


def call_failure(suite: Suite, outcome: Outcome, usual: Failure | None) -> Failure:
    """`usual` is what would be said of a function, unless it returned."""
    if (wrong := first_wrong_call(suite, outcome)) is None:
        return usual or Failure.of("wrong_value", "wrong answer")
    writer, reply = CallWriter(suite, most=6), outcome.reply
    found = difference(writer, outcome, wrong)
    method = writer.name if wrong.index == CONSTRUCTOR else calls_of(outcome.test)[wrong.index][0]
    method = writer.name if method in OBJECT_STEPS else method
    code, expected, got = f"`{found.step.code}`", found.step.answer, found.got
    if wrong.has_crashed and usual and isinstance(reply, Raised):
        if reply.kinds[0] == UnfitMember.__name__:
            return Failure.of("raises", reply.message)
        is_told = wrong.index == CONSTRUCTOR or not isinstance(expected, Raises)
        reason = usual.reason if is_told else f"{usual.reason}, where it should {duty(writer, expected)}"
        return Failure(usual.kind, f"`{method}` {usual.summary}", f"{code} {reason}")
    if isinstance(got, Raises):
        reason = f"{code} {writer.value(got)}, where it should {'not' if expected is None else duty(writer, expected)}"
        return Failure("raises", f"`{method}` {writer.value(got)}", reason)
    if isinstance(expected, Raises):
        summary = f"does not raise {expected.kinds[0]}"
        return Failure("did_not_raise", f"`{method}` {summary}", f"{code} {summary}, as it should")
    if got is None and isinstance(reply, Returned) and _has_printed(reply.printed, expected):
        reason = f"{code} prints and does not return: the result is None. Use `return`, not `print`"
        return Failure("prints", f"`{method}` prints and does not return", reason)
    reason = f"{code} gives {writer.value(got, rounded=False)}, where it should {duty(writer, expected)}"
    return Failure("wrong_value", f"wrong answer from `{method}`", reason + _detail(found, suite))


def _detail(found: Difference, suite: Suite) -> str:
    """For answers that look alike as they are shown."""
    got, expected = found.got, found.step.answer
    if type(expected) is float and is_faint_error(got, expected, suite.decimals):
        return f" (answers must agree to {suite.decimals} decimals)"
    if literal(expected, most=SHOWN_VALUES) == literal(expected):
        return ""
    place = next(compare.differences(got, *found.band)).place
    mine, right = compare.at(got, place), compare.at(expected, place)
    at = "".join(f"[{literal(step, most=5)}]" for step in place)
    where = f"at {at} " if at else ""
    if isinstance(mine, str) and isinstance(right, str):
        same = next((i for i, pair in enumerate(zip(mine, right)) if pair[0] != pair[1]), min(len(mine), len(right)))
        return f" ({where}from character {same} on, it has {mine[same:][:20]!r}, not {right[same:][:20]!r})"
    if type(mine) is type(right) and isinstance(mine, list | dict | set) and len(mine) != len(right):
        return f" ({where}it has {counted(len(mine), 'item')}, not {len(right):,})"
    return f" ({where}it has {literal(mine, most=6)}, not {literal(right, most=6)})" if at else ""


def _has_printed(printed: str, expected: Any) -> bool:
    """Another of the calls may have done the printing, so it must hold the answer."""
    return bool(printed) and str(expected).removesuffix(".0") in printed
